"""The order in which weighted vertices list their bones."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from bonesmith.base.names import listed
from bonesmith.compiler.gate.codes import A52_WEIGHTED_VERTICES_SHARE_ONE_BONE_ORDER
from bonesmith.compiler.gate.subject import Subject, Waivable, target_of
from bonesmith.formats.spine.attachments import Influence, vertex_place


def share_one_order(subject: Subject) -> Iterator[Waivable]:
    for address, vertices in subject.weights.items():
        if fault := _disorder(subject, vertices):
            (vertex, trouble, fix), entry = fault, subject.entries[address]
            finding = A52_WEIGHTED_VERTICES_SHARE_ONE_BONE_ORDER.warn(
                f"{entry.label}: {trouble}; the Spine editor may refuse to import that",
                vertex_place(entry, vertices, vertex),
                fix=fix,
            )
            yield Waivable(target_of(entry), finding)


def _disorder(subject: Subject, vertices: list[list[Influence]]) -> tuple[int, str, str] | None:
    """The vertex to blame, the trouble and the fix."""
    bones = subject.document.bones
    # Each pair of bones that some vertex lists one straight after the other, with the first such vertex.
    steps: dict[tuple[int, int], int] = {}
    for index, vertex in enumerate(vertices):
        if len(vertex) < 2:
            continue
        order = [influence[0] for influence in vertex]
        if len(set(order)) < len(order):
            twice = next(one for one, other in pairwise(sorted(order)) if one == other)
            trouble = f'vertex {index} lists bone "{bones[twice].name}" twice'
            return index, trouble, "merge the two into one binding, with the sum of their weights"
        for step in pairwise(order):
            steps.setdefault(step, index)
    sorter: TopologicalSorter[int] = TopologicalSorter()
    for before, after in steps:
        sorter.add(after, before)
    try:
        sorter.prepare()
    except CycleError as error:
        cycle = error.args[1]
        culprits = sorted({steps[step] for step in pairwise(cycle)})
        names = listed([bones[bone].name for bone in sorted(cycle[1:])])
        trouble = f"vertices {', '.join(map(str, culprits[:5]))} list bones {names} in orders that conflict"
        return culprits[-1], trouble, 'list the bones of every vertex in one order, such as that of "bones"'
    return None
