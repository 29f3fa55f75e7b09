import pytest
from pyiceberg.exceptions import BadRequestError, NamespaceNotEmptyError


def test_namespaces_nest(catalog):
    catalog.create_namespace("shop.eu")
    assert catalog.list_namespaces() == [("shop",)]
    assert catalog.list_namespaces("shop") == [("shop", "eu")]
    with pytest.raises(NamespaceNotEmptyError):
        catalog.drop_namespace("shop")
    catalog.drop_namespace("shop.eu")
    assert not catalog.namespace_exists("shop.eu")


def test_properties_are_set_and_removed_but_not_the_location(catalog):
    catalog.create_namespace("hr", {"a": "1", "b": "2"})
    summary = catalog.update_namespace_properties("hr", {"a", "z"}, {"c": "3"})
    assert (summary.removed, summary.updated, summary.missing) == (["a"], ["c"], ["z"])
    assert catalog.load_namespace_properties("hr").keys() == {"b", "c", "location"}
    with pytest.raises(BadRequestError):
        catalog.update_namespace_properties("hr", updates={"location": "s3://elsewhere"})
