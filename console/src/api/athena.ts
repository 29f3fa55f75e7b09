import { infiniteQueryOptions, queryOptions } from "@tanstack/react-query";

import { allPages, endpoint, send } from "./http";
import type { Table } from "./names";
import { randomHex } from "./random";

export interface Scope {
  region: string;
  workgroup: string;
  catalog: string;
  database: string;
}

export interface Execution {
  QueryExecutionId: string;
  Query: string;
  WorkGroup: string;
  SubstatementType?: string;
  QueryExecutionContext: { Catalog?: string; Database?: string };
  Status: {
    State: "QUEUED" | "RUNNING" | "SUCCEEDED" | "FAILED" | "CANCELLED";
    StateChangeReason?: string;
    SubmissionDateTime: number;
  };
  Statistics: { TotalExecutionTimeInMillis: number; DataScannedInBytes?: number };
}

export interface ResultColumn {
  Name: string;
  Type: string;
}

export type Row = (string | null)[];

export interface ResultPage {
  columns: ResultColumn[];
  rows: Row[];
  characters: number;
  changedRows?: number;
  next?: string;
}

export const DEFAULT_CATALOG = "AwsDataCatalog";
export const BUCKET_CATALOG = "s3tablescatalog/";

function call<Reply>(region: string, operation: string, body: object, signal?: AbortSignal): Promise<Reply> {
  const headers = { "content-type": "application/x-amz-json-1.1", "x-amz-target": `AmazonAthena.${operation}` };
  return send("POST", `${endpoint("athena", region)}/`, { body, headers, signal });
}

function list<Item>(region: string, operation: string, member: string, body: object): Promise<Item[]> {
  return allPages(async (NextToken) => {
    const page = await call<Record<string, unknown>>(region, operation, { ...body, NextToken });
    return [page[member] as Item[], page.NextToken as string | undefined];
  });
}

async function listNames(region: string, operation: string, member: string, body: object): Promise<string[]> {
  return (await list<{ Name: string }>(region, operation, member, body)).map((one) => one.Name);
}

export const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;

export const isNumeric = (column: ResultColumn): boolean =>
  /^(tinyint|smallint|integer|bigint|real|float|double|decimal)\b/.test(column.Type);

export const isUnderWay = ({ Status }: Execution): boolean => Status.State === "QUEUED" || Status.State === "RUNNING";

export function scopeOf(table: Table): Scope {
  return {
    region: table.region,
    workgroup: "primary",
    catalog: BUCKET_CATALOG + table.bucket,
    database: table.namespace,
  };
}

export async function start(scope: Scope, QueryString: string): Promise<string> {
  const QueryExecutionContext = { Catalog: scope.catalog, Database: scope.database || undefined };
  // A browser may send a request again by itself, and the token makes that harmless.
  const body = { QueryString, QueryExecutionContext, WorkGroup: scope.workgroup, ClientRequestToken: randomHex(16) };
  return (await call<{ QueryExecutionId: string }>(scope.region, "StartQueryExecution", body)).QueryExecutionId;
}

export const stop = (region: string, QueryExecutionId: string): Promise<unknown> =>
  call(region, "StopQueryExecution", { QueryExecutionId });

async function getExecution(region: string, QueryExecutionId: string): Promise<Execution> {
  return (await call<{ QueryExecution: Execution }>(region, "GetQueryExecution", { QueryExecutionId })).QueryExecution;
}

const POLL_MS = 200;

export const executionQuery = (region: string, id: string) =>
  queryOptions({
    queryKey: ["execution", region, id],
    queryFn: () => getExecution(region, id),
    refetchInterval: ({ state }) => (state.data && isUnderWay(state.data) && !state.error ? POLL_MS : false),
  });

/** About what a cell takes in memory beside its text, in characters. */
const CELL_OVERHEAD = 12;

interface ResultsReply {
  ResultSet: { Rows: { Data: { VarCharValue?: string }[] }[]; ResultSetMetadata: { ColumnInfo: ResultColumn[] } };
  UpdateCount?: number;
  NextToken?: string;
}

export async function getResults(
  region: string,
  execution: Execution,
  NextToken?: string,
  signal?: AbortSignal,
): Promise<ResultPage> {
  const { QueryExecutionId, SubstatementType } = execution;
  const reply = await call<ResultsReply>(region, "GetQueryResults", { QueryExecutionId, NextToken }, signal);
  const hasHeader = !NextToken && (SubstatementType === "SELECT" || SubstatementType === "EXPLAIN");
  const rows = reply.ResultSet.Rows.slice(hasHeader ? 1 : 0).map(({ Data }) =>
    Data.map((cell) => cell.VarCharValue ?? null),
  );
  return {
    columns: reply.ResultSet.ResultSetMetadata.ColumnInfo,
    rows,
    characters: rows.flat().reduce((sum, cell) => sum + (cell?.length ?? 0) + CELL_OVERHEAD, 0),
    changedRows: reply.UpdateCount,
    next: reply.NextToken,
  };
}

export const resultsQuery = (region: string, execution: Execution) =>
  infiniteQueryOptions({
    queryKey: ["results", region, execution.QueryExecutionId],
    queryFn: ({ pageParam, signal }) => getResults(region, execution, pageParam, signal),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next,
    staleTime: "static",
    gcTime: 0,
    structuralSharing: false,
  });

export const PREVIEW_ROWS = 100;

export const previewQuery = (table: Table) =>
  queryOptions({
    queryKey: ["preview", table],
    queryFn: async ({ signal }) => {
      const id = await start(scopeOf(table), `SELECT * FROM ${quoted(table.name)} LIMIT ${PREVIEW_ROWS}`);
      let execution;
      while (isUnderWay((execution = await getExecution(table.region, id)))) {
        if (signal.aborted) await stop(table.region, id);
        await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      }
      if (execution.Status.State !== "SUCCEEDED") throw new Error(execution.Status.StateChangeReason);
      return getResults(table.region, execution);
    },
    refetchOnWindowFocus: false,
  });

export const historyQuery = (region: string, WorkGroup: string) =>
  infiniteQueryOptions({
    queryKey: ["history", region, WorkGroup],
    queryFn: async ({ pageParam }) => {
      const body = { WorkGroup, NextToken: pageParam };
      const { QueryExecutionIds, NextToken } = await call<{ QueryExecutionIds: string[]; NextToken?: string }>(
        region,
        "ListQueryExecutions",
        body,
      );
      if (QueryExecutionIds.length === 0) return { executions: [], next: NextToken };
      const reply = await call<{ QueryExecutions: Execution[] }>(region, "BatchGetQueryExecution", {
        QueryExecutionIds,
      });
      return { executions: reply.QueryExecutions, next: NextToken };
    },
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next,
  });

export const workgroupsQuery = (region: string) =>
  queryOptions({
    queryKey: ["workgroups", region],
    queryFn: () => listNames(region, "ListWorkGroups", "WorkGroups", {}),
  });

export const databasesQuery = ({ region, catalog }: Pick<Scope, "region" | "catalog">) =>
  queryOptions({
    queryKey: ["databases", region, catalog],
    queryFn: () => listNames(region, "ListDatabases", "DatabaseList", { CatalogName: catalog }),
  });

export const COMPLETION_STALE_MS = 60_000;

export const tableNamesQuery = ({ region, catalog }: Scope, database: string) =>
  queryOptions({
    queryKey: ["table names", region, catalog, database],
    queryFn: () =>
      listNames(region, "ListTableMetadata", "TableMetadataList", {
        CatalogName: catalog,
        DatabaseName: database,
        AttributesToGet: ["NAME"],
      }),
    staleTime: COMPLETION_STALE_MS,
  });

export const columnsQuery = ({ region, catalog }: Scope, database: string, table: string) =>
  queryOptions({
    queryKey: ["columns", region, catalog, database, table],
    queryFn: async () => {
      const body = { CatalogName: catalog, DatabaseName: database, TableName: table };
      return (await call<{ TableMetadata: { Columns: ResultColumn[] } }>(region, "GetTableMetadata", body))
        .TableMetadata.Columns;
    },
    staleTime: COMPLETION_STALE_MS,
  });
