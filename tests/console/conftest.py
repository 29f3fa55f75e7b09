import pytest

from bench.client.browser import CHROMIUM, chromium
from support.browser import Console
from support.ingest import Lake


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("install Chromium, or name it in the variable CHROMIUM")
    with chromium() as running:
        yield running


@pytest.fixture
def visit(browser):
    """Opens a browser without a session. No page may have had a fault when the test ends."""
    consoles = []

    def begin(server, **options):
        consoles.append(Console(browser, server, **options))
        return consoles[-1]

    yield begin
    for console in consoles:
        console.context.close()
    assert [fault for console in consoles for fault in console.faults] == []


@pytest.fixture
def console(visit, server):
    return visit(server).sign_in()


@pytest.fixture
def shop(server):
    return Lake(server)
