"""The manual's command lines run, in a copy of the demo's folder with the files that a reader would bring."""

import json
import re
import shutil
from pathlib import Path

import pytest
from PIL import Image

import bonesmith
from bonesmith.learn.demo import ASSETS
from support.examples import FENCE, run_examples, run_transcript
from support.layering import layers_of, write_psd
from support.manual import PAGES, commands, read
from support.walking import write_walk

# Each has a test of its own, here or in tests/cli. The one line of parts.md is the README's first.
RUN_ELSEWHERE = [
    "docs/parts.md",
    "docs/tutorial.md",
    "docs/sprites.md",
    "docs/stage.md",
    "docs/stage-view.md",
]
# These wait for a person, or search for many seconds. They and the rest of their block are only parsed.
NOT_RUN = re.compile(r"review .*--source|taste|evolve|fit|exam grade|bench ladder|demo")


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = shutil.copytree(ASSETS, tmp_path_factory.mktemp("manual") / "wren")
    build = folder / "build"
    bonesmith.build(folder / "rig.json", folder / "motion.json", build).raise_if_failed()
    bonesmith.render(build, folder / "reference", animation="walk", fps=2, size=128).raise_if_failed()
    write_psd(layers_of(build, size=160)[0], folder / "hero.psd")
    write_walk(folder / "walk.bvh")

    shutil.copytree(build, folder / "export", ignore=shutil.ignore_patterns("*.m*.json"))
    (folder / "export/skeleton.json").rename(folder / "export/hero.json")
    skeleton = json.loads((build / "skeleton.json").read_bytes())
    skeleton["animations"]["walk-cycle"] = skeleton["animations"].pop("walk")
    (folder / "reference.json").write_text(json.dumps(skeleton))
    cuts = {
        name: {"rig": "rig.json", "motion": "motion.json", "out": f"build/{name}"} for name in ("hero", "bat")
    }
    (folder / "cuts.json").write_text(json.dumps(cuts))

    with Image.open(folder / "reference/walk/f0000.png") as frame:
        frame.save(folder / "hero.png")
        frame.convert("RGB").save(folder / "painting.jpg")
    table = next(block for _, block in FENCE.findall(read("docs/sprite-motion.md")) if "name hop" in block)
    (folder / "hop.mot").write_text(table)
    return folder


@pytest.mark.parametrize(
    "page",
    [
        page
        for page in PAGES
        if Path(page).parts[0] in ("README.md", "docs") and page not in RUN_ELSEWHERE
        if any(commands(block) for _, block in FENCE.findall(read(page)))
    ],
)
def test_the_commands_of_a_page_succeed(page, inputs, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(inputs, tmp_path / "work"))
    for language, block in FENCE.findall(read(page)):
        if language == "console":
            run_transcript(block, cli)
            continue
        for arguments in commands(block):
            if NOT_RUN.match(" ".join(arguments)):
                break
            outcome = cli(*arguments)
            assert outcome.code == 0, f"{arguments}\n{outcome.out}"


def test_the_tutorial_does_and_prints_what_it_says(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = read("docs/tutorial.md")
    run_examples(text, cli, monkeypatch)
    opened = re.findall(r"Open `([^`]+)`", text)
    assert len(opened) == 3
    assert all(Path(name).is_file() for name in [*opened, "hero.html", "hero.png"])
