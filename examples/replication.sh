#!/usr/bin/env bash
# Tables in Tokyo, a standby in Osaka. Start a server, point the aws CLI at it with `firn env`, and run this.
set -euo pipefail
: "${AWS_ENDPOINT_URL:?run eval \"\$(firn env)\" first}"
tokyo=ap-northeast-1 osaka=ap-northeast-3

# Runs a statement in a region and table bucket, and prints its rows.
athena() {
  local id state
  id=$(aws athena start-query-execution --region "$1" --query-string "$3" \
    --query-execution-context "Catalog=s3tablescatalog/$2,Database=shop" --query QueryExecutionId --output text)
  until [[ ${state:-} =~ SUCCEEDED|FAILED|CANCELLED ]]; do
    state=$(aws athena get-query-execution --region "$1" --query-execution-id "$id" \
      --query QueryExecution.Status.State --output text)
  done
  aws athena get-query-results --region "$1" --query-execution-id "$id" \
    --query 'ResultSet.Rows[1:].Data[*].VarCharValue' --output text
}

# A bucket in each region, and a table in Tokyo.
lake=$(aws s3tables create-table-bucket --region $tokyo --name lake --query arn --output text)
standby=$(aws s3tables create-table-bucket --region $osaka --name standby --query arn --output text)
aws s3tables create-namespace --region $tokyo --table-bucket-arn "$lake" --namespace shop
table=$(aws s3tables create-table --region $tokyo --table-bucket-arn "$lake" --namespace shop --name orders \
  --format ICEBERG --metadata 'iceberg={schema={fields=[{name=id,type=long},{name=item,type=string}]}}' \
  --query tableARN --output text)

# The role that replication acts as.
role=$(aws iam create-role --role-name replicator --query Role.Arn --output text --assume-role-policy-document '{
  "Version": "2012-10-17",
  "Statement": [
    {"Effect": "Allow", "Principal": {"Service": "replication.s3tables.amazonaws.com"}, "Action": "sts:AssumeRole"}
  ]
}')
aws iam put-role-policy --role-name replicator --policy-name replicate --policy-document '{
  "Version": "2012-10-17",
  "Statement": [
    {"Effect": "Allow", "Resource": "'"$lake"'", "Action": "s3tables:ListTables"},
    {"Effect": "Allow", "Resource": "'"$lake"'/table/*", "Action": [
      "s3tables:GetTable", "s3tables:GetTableMetadataLocation", "s3tables:GetTableMaintenanceConfiguration",
      "s3tables:GetTableData"]},
    {"Effect": "Allow", "Resource": "'"$standby"'", "Action": ["s3tables:CreateNamespace", "s3tables:CreateTable"]},
    {"Effect": "Allow", "Resource": "'"$standby"'/table/*", "Action": [
      "s3tables:GetTableData", "s3tables:PutTableData", "s3tables:UpdateTableMetadataLocation",
      "s3tables:PutTableMaintenanceConfiguration"]}
  ]
}'

# The rule covers the bucket's present and future tables.
aws s3tables put-table-bucket-replication --region $tokyo --table-bucket-arn "$lake" \
  --configuration "role=$role,rules=[{destinations=[{destinationTableBucketARN=$standby}]}]"

# Write in Tokyo, wait until it has arrived, and read in Osaka.
athena $tokyo lake "INSERT INTO orders VALUES (1, 'green tea')"
status=pending
while [[ $status == pending ]]; do
  status=$(aws s3tables get-table-replication-status --region $tokyo --table-arn "$table" \
    --query 'destinations[0].replicationStatus' --output text)
done
echo "$status"
athena $osaka standby "SELECT * FROM orders"
