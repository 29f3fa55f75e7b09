"""`firn_edit`, the driver in tests/tools, which makes Firn's table library do what has no command."""

from support.server import BINARY

DRIVER = BINARY.with_name("firn_edit")


def edit(server, table, action, *arguments, check=True):
    """Changes `table`, given as bucket.namespace.table, in one commit. The actions are:

    delete COLUMN VALUE..., overwrite COLUMN VALUE..., rewrite [sort|z-order], copy-from OTHER_TABLE,
    tag NAME, branch NAME
    """
    return server.run(DRIVER, table, action, *arguments, check=check)
