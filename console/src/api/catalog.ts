import { queryOptions } from "@tanstack/react-query";

import { allPages, orNull, path, send } from "./http";
import { type Bucket, bucketArn, type Namespace, ownTableAddress, s3tables, type Table, tableAddress } from "./names";

export interface BucketSummary {
  name: string;
  arn: string;
  createdAt: string;
}

export interface NamespaceSummary {
  namespace: [string];
  createdAt: string;
  createdBy: string;
}

export interface TableSummary {
  name: string;
  namespace: [string];
  tableARN: string;
  createdAt: string;
  modifiedAt: string;
  managedByService?: string;
}

export interface TableDetails extends TableSummary {
  metadataLocation?: string;
  warehouseLocation: string;
  managedTableInformation?: { replicationInformation: { sourceTableARN: string } };
}

export interface DroppedTable {
  id: string;
  namespace: string;
  name: string;
  dropped_at_ms: number;
  erased_at_ms?: number;
}

function list<Item>(address: string, member: string, signal: AbortSignal, namespace?: string): Promise<Item[]> {
  return allPages(async (continuationToken) => {
    const query = { continuationToken, namespace };
    const page = await send<Record<string, unknown>>("GET", address, { query, signal });
    return [page[member] as Item[], page.continuationToken as string | undefined];
  });
}

const namespacesAddress = (bucket: Bucket): string => s3tables(bucket) + path`/namespaces/${bucketArn(bucket)}`;
const tablesAddress = (bucket: Bucket): string => s3tables(bucket) + path`/tables/${bucketArn(bucket)}`;

export const regionsQuery = (region: string) =>
  queryOptions({
    queryKey: ["regions", region],
    queryFn: async () => (await send<{ regions: string[] }>("GET", `${s3tables({ region })}/firn/regions`)).regions,
  });

export const bucketsQuery = (region: string) =>
  queryOptions({
    queryKey: ["buckets", region],
    queryFn: ({ signal }) => list<BucketSummary>(`${s3tables({ region })}/buckets`, "tableBuckets", signal),
  });

export const namespacesQuery = (bucket: Bucket) =>
  queryOptions({
    queryKey: ["namespaces", bucketArn(bucket)],
    queryFn: ({ signal }) => list<NamespaceSummary>(namespacesAddress(bucket), "namespaces", signal),
  });

export const tablesQuery = (bucket: Bucket, namespace?: string) =>
  queryOptions({
    queryKey: ["tables", bucketArn(bucket), namespace],
    queryFn: ({ signal }) => list<TableSummary>(tablesAddress(bucket), "tables", signal, namespace),
  });

export const tableQuery = (table: Table) =>
  queryOptions({
    queryKey: ["table", table],
    queryFn: () => {
      const query = { tableBucketARN: bucketArn(table), namespace: table.namespace, name: table.name };
      return send<TableDetails>("GET", `${s3tables(table)}/get-table`, { query });
    },
  });

export const droppedQuery = (bucket: Bucket) =>
  queryOptions({
    queryKey: ["dropped", bucket],
    queryFn: async () => {
      const address = s3tables(bucket) + path`/firn/buckets/${bucket.bucket}/dropped`;
      return (await send<{ tables: DroppedTable[] }>("GET", address)).tables;
    },
  });

export const policyQuery = (table: Table) =>
  queryOptions({
    queryKey: ["policy", table],
    queryFn: async () =>
      (await orNull(send<{ resourcePolicy: string }>("GET", `${tableAddress(table)}/policy`)))?.resourcePolicy ?? "",
  });

export const createBucket = (bucket: Bucket): Promise<unknown> =>
  send("PUT", `${s3tables(bucket)}/buckets`, { body: { name: bucket.bucket } });

export const dropBucket = (bucket: Bucket): Promise<unknown> =>
  send("DELETE", s3tables(bucket) + path`/buckets/${bucketArn(bucket)}`);

export const createNamespace = (space: Namespace): Promise<unknown> =>
  send("PUT", namespacesAddress(space), { body: { namespace: [space.namespace] } });

export const dropNamespace = (space: Namespace): Promise<unknown> =>
  send("DELETE", namespacesAddress(space) + path`/${space.namespace}`);

export const dropTable = (table: Table): Promise<unknown> => send("DELETE", tableAddress(table));

export const restoreTable = (as: Table, id: string): Promise<unknown> =>
  send("POST", `${ownTableAddress(as)}/undrop`, { body: { id } });

export const putPolicy = (table: Table, resourcePolicy: string): Promise<unknown> =>
  send("PUT", `${tableAddress(table)}/policy`, { body: { resourcePolicy } });

export const deletePolicy = (table: Table): Promise<unknown> => send("DELETE", `${tableAddress(table)}/policy`);
