"""Principals who reach tables through SQL, by IAM's rights or by Lake Formation's grants."""

import copy

from support.access import allow, make_user, unique
from support.server import ACCOUNT

SQL_ONLY = allow(["athena:*", "glue:*", "lakeformation:GetDataAccess"])


def acting_as(server, athena, keys):
    """The same catalog and database, with other keys."""
    session = copy.copy(athena)
    session.client = server.client("athena", keys=keys)
    return session


class Analyst:
    """A new user with no right to any file, and their session `sql` in the database of root's session."""

    def __init__(self, server, athena, statement=SQL_ONLY):
        self.user = make_user(server, statement)
        self.sql = acting_as(server, athena, self.user.keys)
        self.lakeformation = server.client("lakeformation")
        self.catalog = ACCOUNT if athena.catalog == "AwsDataCatalog" else f"{ACCOUNT}:{athena.catalog}"
        self.database = athena.database

    def terms(self, resource, permissions):
        principal = {"DataLakePrincipalIdentifier": self.user.arn}
        return {"Principal": principal, "Resource": resource, "Permissions": list(permissions)}

    def grant(self, table, *permissions):
        resource = {"Table": {"CatalogId": self.catalog, "DatabaseName": self.database, "Name": table}}
        self.lakeformation.grant_permissions(**self.terms(resource, permissions))

    def may_create_tables(self):
        resource = {"Database": {"CatalogId": self.catalog, "Name": self.database}}
        self.lakeformation.grant_permissions(**self.terms(resource, ["CREATE_TABLE"]))

    def show(self, table, where=None, columns=None, excluding=()):
        """Grants SELECT through a new data cell filter, and returns the terms of the grant."""
        name = {"TableCatalogId": self.catalog, "DatabaseName": self.database, "TableName": table, "Name": unique("f")}
        rows = {"RowFilter": {"FilterExpression": where} if where else {"AllRowsWildcard": {}}}
        shown = {"ColumnNames": columns} if columns else {"ColumnWildcard": {"ExcludedColumnNames": list(excluding)}}
        self.lakeformation.create_data_cells_filter(TableData=name | rows | shown)
        terms = self.terms({"DataCellsFilter": name}, ["SELECT"])
        self.lakeformation.grant_permissions(**terms)
        return terms
