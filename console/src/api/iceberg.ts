import { queryOptions } from "@tanstack/react-query";

import { path, send } from "./http";
import { bucketArn, type Namespace, s3tables, type Table } from "./names";

export type SnapshotId = number | bigint;

export type FieldType =
  | string
  | { type: "struct"; fields: Field[] }
  | { type: "list"; "element-id": number; element: FieldType; "element-required": boolean }
  | { type: "map"; "key-id": number; key: FieldType; "value-id": number; value: FieldType; "value-required": boolean };

export interface Field {
  id: number;
  name: string;
  type: FieldType;
  required: boolean;
  doc?: string;
}

export interface Schema {
  "schema-id": number;
  fields: Field[];
  "identifier-field-ids"?: number[];
}

export interface Term {
  "source-id": number;
  transform: string;
  name?: string;
  direction?: string;
}

export interface Snapshot {
  "snapshot-id": SnapshotId;
  "parent-snapshot-id"?: SnapshotId;
  "timestamp-ms": number;
  "schema-id"?: number;
  summary?: Record<string, string>;
}

export interface Ref {
  "snapshot-id": SnapshotId;
  type: "branch" | "tag";
}

export interface Metadata {
  "format-version": number;
  "table-uuid": string;
  "current-schema-id": number;
  schemas: Schema[];
  "default-spec-id": number;
  "partition-specs": { "spec-id": number; fields: Term[] }[];
  "default-sort-order-id": number;
  "sort-orders": { "order-id": number; fields: Term[] }[];
  properties?: Record<string, string>;
  snapshots?: Snapshot[];
  refs?: Record<string, Ref>;
}

function tablesAddress(space: Namespace): string {
  const levels = space.namespace.replaceAll(".", "\x1f");
  return s3tables(space) + path`/iceberg/v1/${bucketArn(space)}/namespaces/${levels}/tables`;
}

const address = (table: Table): string => tablesAddress(table) + path`/${table.name}`;

export const metadataQuery = (table: Table) =>
  queryOptions({
    queryKey: ["metadata", table],
    queryFn: async ({ signal }) =>
      (await send<{ metadata: Metadata }>("GET", address(table), { exact: true, signal })).metadata,
    structuralSharing: false,
  });

export function currentSnapshot(metadata: Metadata): Snapshot | undefined {
  const id = metadata.refs?.main?.["snapshot-id"];
  return metadata.snapshots?.findLast((snapshot) => snapshot["snapshot-id"] === id);
}

export interface NewColumn {
  name: string;
  type: string;
  required: boolean;
  /** Empty if the table is not partitioned by it. */
  transform: string;
}

export function createTable(table: Table, columns: NewColumn[]): Promise<unknown> {
  const fields = columns.map(({ name, type, required }, index) => ({ id: index + 1, name, type, required }));
  const terms = columns.flatMap(({ name, transform }, index) => {
    const label = transform === "identity" ? name : `${name}_${transform.replace(/\[.*/, "")}`;
    return transform ? [{ "source-id": index + 1, name: label, transform }] : [];
  });
  const body = { name: table.name, schema: { type: "struct", fields }, "partition-spec": { fields: terms } };
  return send("POST", tablesAddress(table), { body });
}

/** `seen` is what the user was shown, so that a namesake is never changed in its place. */
function commit(table: Table, seen: Metadata, updates: object[], ...requirements: object[]): Promise<unknown> {
  requirements.push({ type: "assert-table-uuid", uuid: seen["table-uuid"] });
  return send("POST", address(table), { body: { requirements, updates } });
}

function refIs(name: string, ref: Ref | undefined): object {
  return { type: "assert-ref-snapshot-id", ref: name, "snapshot-id": ref?.["snapshot-id"] ?? null };
}

/** Fails if the ref is no longer `before`. It keeps its retention. */
export function setRef(
  table: Table,
  seen: Metadata,
  name: string,
  before: Ref | undefined,
  after: Ref,
): Promise<unknown> {
  return commit(
    table,
    seen,
    [{ ...before, ...after, action: "set-snapshot-ref", "ref-name": name }],
    refIs(name, before),
  );
}

export function removeRef(table: Table, seen: Metadata, name: string, before: Ref): Promise<unknown> {
  return commit(table, seen, [{ action: "remove-snapshot-ref", "ref-name": name }], refIs(name, before));
}

export const setProperty = (table: Table, seen: Metadata, key: string, value: string): Promise<unknown> =>
  commit(table, seen, [{ action: "set-properties", updates: { [key]: value } }]);

export const removeProperty = (table: Table, seen: Metadata, key: string): Promise<unknown> =>
  commit(table, seen, [{ action: "remove-properties", removals: [key] }]);
