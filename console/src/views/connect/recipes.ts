export interface Connection {
  url: string;
  region: string;
  bucket: string;
  arn: string;
  keyId: string;
}

/** The settings of docs/clients.md. The console never has the secret. */
export function recipesFor({ url, region, bucket, arn, keyId }: Connection): Map<string, string> {
  const credential = `${keyId}:SECRET_ACCESS_KEY`;
  const variables = `export AWS_ENDPOINT_URL=${url}
export AWS_REGION=${region} AWS_DEFAULT_REGION=${region}
export AWS_ACCESS_KEY_ID=${keyId}
export AWS_SECRET_ACCESS_KEY=SECRET_ACCESS_KEY`;
  return new Map(
    Object.entries({
      "AWS CLI": `${variables}

aws s3tables list-table-buckets`,
      boto3: `import boto3

s3tables = boto3.client(
    "s3tables",
    endpoint_url="${url}",
    region_name="${region}",
    aws_access_key_id="${keyId}",
    aws_secret_access_key="SECRET_ACCESS_KEY",
)
print(s3tables.list_table_buckets()["tableBuckets"])`,
      PyIceberg: `from pyiceberg.catalog import load_catalog

catalog = load_catalog(
    uri="${url}/iceberg",
    warehouse="${arn}",
    credential="${credential}",
)
print(catalog.list_namespaces())`,
      Spark: `# spark-defaults.conf
spark.jars.packages=org.apache.iceberg:iceberg-spark-runtime-4.1_2.13:1.11.0,org.apache.iceberg:iceberg-aws-bundle:1.11.0
spark.sql.extensions=org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions
spark.sql.defaultCatalog=lake
spark.sql.catalog.lake=org.apache.iceberg.spark.SparkCatalog
spark.sql.catalog.lake.type=rest
spark.sql.catalog.lake.uri=${url}/iceberg
spark.sql.catalog.lake.warehouse=${arn}
spark.sql.catalog.lake.credential=${credential}
spark.sql.catalog.lake.oauth2-server-uri=${url}/iceberg/v1/oauth/tokens
spark.sql.catalog.lake.header.X-Iceberg-Access-Delegation=vended-credentials
spark.sql.catalog.lake.io-impl=org.apache.iceberg.aws.s3.S3FileIO
spark.sql.catalog.lake.cache-enabled=false`,
      Trino: `# etc/catalog/lake.properties
connector.name=iceberg
iceberg.catalog.type=rest
iceberg.rest-catalog.uri=${url}/iceberg
iceberg.rest-catalog.warehouse=${arn}
iceberg.rest-catalog.security=OAUTH2
iceberg.rest-catalog.oauth2.credential=${credential}
fs.hadoop.enabled=false
fs.native-s3.enabled=true
s3.endpoint=${url}
s3.region=${region}
s3.path-style-access=true
s3.aws-access-key=${keyId}
s3.aws-secret-key=SECRET_ACCESS_KEY`,
      DuckDB: `ATTACH '${arn}' AS lake (
    TYPE iceberg, ENDPOINT '${url}/iceberg',
    CLIENT_ID '${keyId}', CLIENT_SECRET 'SECRET_ACCESS_KEY',
    OAUTH2_SERVER_URI '${url}/iceberg/v1/oauth/tokens'
);`,
      dbt: `# An output in profiles.yml, for dbt-athena. It writes to an ordinary bucket: aws s3 mb s3://files
type: athena
endpoint_url: ${url}
region_name: ${region}
aws_access_key_id: ${keyId}
aws_secret_access_key: SECRET_ACCESS_KEY
database: awsdatacatalog
schema: analytics
s3_staging_dir: s3://files/staging/
s3_data_dir: s3://files/tables/`,
      firn: `${variables}

firn sql --catalog ${bucket} 'SHOW DATABASES'`,
    }),
  );
}
