import pytest

from bonesmith.compiler.emit import Output
from bonesmith.formats.spec.read import read_specs
from bonesmith.learn.demo import ASSETS
from bonesmith.pipeline.build import build
from support.web import Site, chromium, served


@pytest.fixture(scope="session")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def site(browser, tmp_path):
    """`tmp_path`, served to Chromium. The test fails if a page throws."""
    with served(tmp_path) as address:
        site = Site(browser, tmp_path, address)
        yield site
        for context in site.contexts:
            context.close()
    assert site.errors == []


@pytest.fixture(scope="session")
def wren(tmp_path_factory):
    """The demo character's build, with its own copies of the images."""
    out = tmp_path_factory.mktemp("wren") / "build"
    specs = read_specs(ASSETS / "rig.json", ASSETS / "motion.json")
    assert build(specs, out, output=Output(copy_images=True)).ok
    return out
