import pytest

from support.rest import Rest


@pytest.fixture
def rest(server, lake):
    return Rest(server, lake)


@pytest.fixture
def orders(rest):
    """The LoadTableResult of a new, empty `shop.orders`."""
    return rest.create()


@pytest.fixture
def own_rest(own_server):
    return Rest.in_new_bucket(own_server)
