import { queryOptions } from "@tanstack/react-query";

import { path, send } from "./http";
import { bucketArn, ownTableAddress, s3tables, type Table, tableAddress } from "./names";

export interface Amount {
  files: number;
  bytes: number;
}

export interface Usage {
  data_files: (Amount & { below_bytes: number })[];
  delete_files: number;
  rows: number;
  position_deletes: number;
  equality_deletes: number;
  live: Amount;
  historical: Amount;
  unreferenced: Amount;
}

export interface Storage {
  storage_class: string;
  tiers: Record<"frequent" | "infrequent" | "archive_instant", Amount>;
  note?: string;
}

export interface Run {
  step:
    "record-expiration" | "compaction" | "snapshot-expiry" | "metadata-removal" | "file-removal" | "tiering" | "purge";
  started_at_ms: number;
  ended_at_ms: number;
  files_before: number;
  bytes_before: number;
  files_after: number;
  bytes_after: number;
  rows_removed: number;
  snapshots_removed: number;
  note?: string;
  failure?: string;
}

export interface Request {
  ended: boolean;
  progress: string;
  runs: Run[];
}

export type JobType = "icebergCompaction" | "icebergSnapshotManagement" | "icebergUnreferencedFileRemoval";
export type SettingValues = Record<string, string | number>;

export interface JobSettings {
  status: "enabled" | "disabled";
  settings: Partial<Record<JobType, SettingValues>>;
}

export const usageQuery = (table: Table) =>
  queryOptions({ queryKey: ["usage", table], queryFn: () => send<Usage>("GET", `${ownTableAddress(table)}/usage`) });

export const storageQuery = (table: Table) =>
  queryOptions({
    queryKey: ["storage", table],
    queryFn: () => send<Storage>("GET", `${ownTableAddress(table)}/storage`),
  });

export const runsQuery = (table: Table) =>
  queryOptions({
    queryKey: ["runs", table],
    queryFn: async () => (await send<{ history: Run[] }>("GET", `${ownTableAddress(table)}/maintenance`)).history,
    refetchInterval: 5000,
  });

/** File removal is set for the whole bucket. */
function settingsAddress(table: Table, type: JobType): string {
  const isBuckets = type === "icebergUnreferencedFileRemoval";
  return `${isBuckets ? s3tables(table) + path`/buckets/${bucketArn(table)}` : tableAddress(table)}/maintenance`;
}

export const settingsQuery = (table: Table, type: JobType) =>
  queryOptions({
    queryKey: ["maintenance", settingsAddress(table, type)],
    queryFn: () => send<{ configuration: Record<JobType, JobSettings> }>("GET", settingsAddress(table, type)),
    select: (reply) => reply.configuration[type],
  });

export const putSettings = (table: Table, type: JobType, value: JobSettings): Promise<unknown> =>
  send("PUT", `${settingsAddress(table, type)}/${type}`, { body: { value } });

export async function runNow(table: Table): Promise<string> {
  return (await send<{ request_id: string }>("POST", `${ownTableAddress(table)}/maintenance`, { body: {} })).request_id;
}

export const requestQuery = (table: Table, id: string) =>
  queryOptions({
    queryKey: ["maintenance request", id],
    queryFn: () => send<Request>("GET", s3tables(table) + path`/firn/maintenance-requests/${id}`),
    refetchInterval: ({ state }) => (state.data?.ended || state.error ? false : 300),
  });
