#!/usr/bin/env bash
# One integration owns each pair of target and source table. Start a server that has a DynamoDB (see docs/ingest.md),
# point the aws CLI at it with `firn env`, and run this.
set -euo pipefail
: "${AWS_ENDPOINT_URL:?run eval \"\$(firn env)\" first}" "${AWS_ENDPOINT_URL_DYNAMODB:?set it to the DynamoDB to use}"
account=$(aws sts get-caller-identity --query Account --output text)
target=arn:aws:glue:$AWS_REGION:$account:database/shop

# The source: a table with one item.
source=$(aws dynamodb create-table --table-name orders --billing-mode PAY_PER_REQUEST \
  --key-schema AttributeName=order_id,KeyType=HASH --attribute-definitions AttributeName=order_id,AttributeType=S \
  --query TableDescription.TableArn --output text)
aws dynamodb put-item --table-name orders --item '{"order_id": {"S": "a"}}'

# The target: a database with a location, a role that writes there, and a catalog that admits integrations.
aws s3 mb s3://shop-data >/dev/null
aws glue create-database --database-input Name=shop,LocationUri=s3://shop-data/shop
role=$(aws iam create-role --role-name zero-etl --query Role.Arn --output text --assume-role-policy-document '{
  "Version": "2012-10-17",
  "Statement": [{"Effect": "Allow", "Principal": {"Service": "glue.amazonaws.com"}, "Action": "sts:AssumeRole"}]
}')
aws iam put-role-policy --role-name zero-etl --policy-name write --policy-document '{
  "Version": "2012-10-17",
  "Statement": [
    {"Effect": "Allow", "Resource": "*", "Action": ["glue:CreateTable", "glue:GetTable", "glue:UpdateTable"]},
    {"Effect": "Allow", "Resource": "arn:aws:s3:::shop-data/*", "Action": ["s3:GetObject", "s3:PutObject"]}
  ]
}'
aws glue create-integration-resource-property --resource-arn "$target" \
  --target-processing-properties "RoleArn=$role" >/dev/null
aws glue put-resource-policy --policy-in-json '{
  "Version": "2012-10-17",
  "Statement": [
    {"Effect": "Allow", "Resource": "'"$target"'", "Action": "glue:CreateInboundIntegration",
      "Principal": {"AWS": "arn:aws:iam::'"$account"':root"}},
    {"Effect": "Allow", "Resource": "'"$target"'", "Action": "glue:AuthorizeInboundIntegration",
      "Principal": {"Service": "glue.amazonaws.com"}}
  ]
}' >/dev/null
aws glue create-integration-table-properties --resource-arn "$target" --table-name orders \
  --target-table-config TargetTableName=orders_copy

owner() {
  aws glue get-integration-table-properties --resource-arn "$target" --table-name orders \
    --query TargetTableConfig.IntegrationArn --output text
}
create() {
  aws glue create-integration --integration-name "$1" --source-arn "$source" --target-arn "$target" \
    --query Status --output text
}

owner # None.
create first
owner # The first, from the moment that it is created.
{ create second 2>&1 || true; } | grep Conflict # The error names the owner.

aws glue delete-integration --integration-identifier "$(owner)" >/dev/null
owner # None again,
create second # so another can take the pair.
