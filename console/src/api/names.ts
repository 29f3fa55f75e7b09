import { endpoint, path } from "./http";

export interface Bucket {
  account: string;
  region: string;
  bucket: string;
}

export interface Namespace extends Bucket {
  namespace: string;
}

export interface Table extends Namespace {
  name: string;
}

export function bucketArn({ account, region, bucket }: Bucket): string {
  return `arn:aws:s3tables:${region}:${account}:bucket/${bucket}`;
}

/** Takes a table's ARN too. */
export function bucketOfArn(arn: string): Bucket {
  const [, , , region = "", account = "", resource = ""] = arn.split(":");
  return { account, region, bucket: resource.split("/")[1] ?? "" };
}

export const s3tables = ({ region }: { region: string }): string => endpoint("s3tables", region);

export function tableAddress(table: Table): string {
  return s3tables(table) + path`/tables/${bucketArn(table)}/${table.namespace}/${table.name}`;
}

/** For the operations that only Firn has. */
export function ownTableAddress(table: Table): string {
  return s3tables(table) + path`/firn/tables/${table.bucket}/${table.namespace}/${table.name}`;
}
