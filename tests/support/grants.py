"""Lake Formation's requests about one database, and the principals that they are for."""

from support.access import ROOT
from support.server import ACCOUNT


def principal(who):
    return {"DataLakePrincipalIdentifier": who.arn}


class Steward:
    """Grants and revokes in the database of an Athena session, as root unless other keys are given."""

    def __init__(self, server, athena, keys=ROOT.keys):
        self.client = server.client("lakeformation", keys=keys)
        self.id = ACCOUNT if athena.catalog == "AwsDataCatalog" else f"{ACCOUNT}:{athena.catalog}"
        self.where = {"CatalogId": self.id, "DatabaseName": athena.database}

    def catalog(self):
        return {"Catalog": {"Id": self.id}}

    def database(self, name=None):
        return {"Database": {"CatalogId": self.id, "Name": name or self.where["DatabaseName"]}}

    def all_tables(self):
        return {"Table": self.where | {"Name": "ALL_TABLES", "TableWildcard": {}}}

    def table(self, name="t"):
        return {"Table": self.where | {"Name": name}}

    def columns(self, *names, table="t"):
        return {"TableWithColumns": self.where | {"Name": table, "ColumnNames": list(names)}}

    def all_but(self, *names):
        return {"TableWithColumns": self.where | {"Name": "t", "ColumnWildcard": {"ExcludedColumnNames": list(names)}}}

    def filter_name(self, name="f", table="t"):
        return {"TableCatalogId": self.id, "DatabaseName": self.where["DatabaseName"], "TableName": table, "Name": name}

    def filter_data(self, where="id > 1", columns=("id",), name="f"):
        return self.filter_name(name) | {"RowFilter": {"FilterExpression": where}, "ColumnNames": list(columns)}

    def new_filter(self, where="id > 1", columns=("id",), name="f"):
        self.client.create_data_cells_filter(TableData=self.filter_data(where, columns, name))
        return {"DataCellsFilter": self.filter_name(name)}

    def grant(self, who, resource, *permissions, option=()):
        self.client.grant_permissions(**terms(who, resource, *permissions, option=option))

    def revoke(self, who, resource, *permissions, option=()):
        self.client.revoke_permissions(**terms(who, resource, *permissions, option=option))

    def listed(self, who=None, **query):
        """The resource, permissions and grant options of each grant."""
        query |= {"Principal": principal(who)} if who else {}
        grants = self.client.list_permissions(**query)["PrincipalResourcePermissions"]
        return [(one["Resource"], one["Permissions"], one["PermissionsWithGrantOption"]) for one in grants]


def terms(who, resource, *permissions, option=()):
    given = {"Permissions": list(permissions), "PermissionsWithGrantOption": list(option)}
    return {"Principal": principal(who), "Resource": resource} | given
