import pytest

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
