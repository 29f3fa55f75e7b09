import json


def test_the_aws_cli_creates_a_table_that_pyiceberg_loads(server):
    def aws(*arguments):
        return json.loads(server.run("aws", "--endpoint-url", server.url, "s3tables", *arguments).stdout)

    arn = aws("create-table-bucket", "--name", "from-the-cli")["arn"]
    shop = ["--table-bucket-arn", arn, "--namespace", "shop"]
    aws("create-namespace", *shop)
    metadata = json.dumps({"iceberg": {"schema": {"fields": [{"name": "id", "type": "long"}]}}})
    created = aws("create-table", *shop, "--name", "orders", "--format", "ICEBERG", "--metadata", metadata)
    assert [table["tableARN"] for table in aws("list-tables", *shop)["tables"]] == [created["tableARN"]]
    assert server.catalog(arn).load_table("shop.orders").schema().column_names == ["id"]
