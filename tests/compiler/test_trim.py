"""The rig's `trim` table, in a build that is not packed."""

import subprocess
import sys

import pytest
from PIL import Image

from bonesmith.formats.spine.export import read_export
from support.specs import minimal


def trimmed(folder, trim, mode="RGBA"):
    """A 40x20 image whose art is 10x6, at 5, 3."""
    project = minimal(folder).edit("/rig/trim", trim)
    image = Image.new("RGBA", (40, 20))
    image.paste((9, 9, 9, 1), (5, 3, 15, 9))
    image.convert(mode).save(folder / "images/box.png")
    return project


def region(project):
    found = read_export(project.out).atlas.regions[0]
    return found.x, found.y, found.width, found.height, found.offset_x, found.offset_y


def test_a_listed_region_keeps_its_rectangle(tmp_path):
    project = trimmed(tmp_path, {"box": [4, 2, 12, 8]})
    assert project.build().findings == []
    assert region(project) == (4, 2, 12, 8, 4, 10)


@pytest.mark.parametrize("mode", ["RGBA", "LA"])
@pytest.mark.parametrize(
    ("stated", "used"),
    [([6, 2, 4, 4], [5, 2, 10, 7]), ([4, 2, 99, 8], [4, 2, 36, 8]), ([50, 50, 0, 0], [5, 3, 10, 6])],
)
def test_a_rectangle_that_no_longer_fits_is_changed_with_a_note(tmp_path, stated, used, mode):
    project = trimmed(tmp_path, {"box": stated}, mode)
    (note,) = project.build().findings
    assert (note.code, note.severity, note.pointer, note.required) == ("CE_TRIM", "note", "/trim/box", used)
    assert list(region(project)[:4]) == used


@pytest.mark.parametrize(
    ("trim", "pointer"), [({"bx": [0, 0, 1, 1]}, "/trim/bx"), ({"box": [0, 0, 1]}, "/trim/box"), (3, "/trim")]
)
def test_a_wrong_table_is_one_finding(tmp_path, trim, pointer):
    assert [each.pointer for each in trimmed(tmp_path, trim).build().findings] == [pointer]


def test_trimming_does_not_import_numpy(tmp_path):
    flags = [*map(str, trimmed(tmp_path, {"box": [4, 2, 12, 8]}).save()), "--out", str(tmp_path / "out")]
    script = "import sys; from bonesmith.cli.main import run\n"
    script += f"sys.exit(run(['build', *{flags}]) or 'numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0
