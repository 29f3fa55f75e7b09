import { queryOptions } from "@tanstack/react-query";

import { endpoint, orNull, path, send, sendText } from "./http";
import { type Bucket, bucketArn, bucketOfArn, ownTableAddress, s3tables, type Table } from "./names";
import { randomHex } from "./random";

export interface Destination {
  destinationTableBucketARN: string;
}

export interface Rule {
  versionToken: string;
  configuration: { role: string; rules: { destinations: Destination[] }[] };
}

export interface LinkStatus {
  replicationStatus: "pending" | "completed" | "failed";
  destinationTableBucketArn: string;
  lastSuccessfulReplicatedUpdate?: { timestamp: string };
  failureMessage?: string;
}

export interface Lags {
  now_ms: number;
  destinations: {
    bucket_arn: string;
    commits_behind: number;
    lag_ms: number;
    history: { at_ms: number; lag_ms: number }[];
  }[];
}

const REFRESH_MS = 3000;

/** A rule belongs to the bucket or the table whose ARN is `holder`. */
function ruleRequest(holder: string, versionToken?: string): [string, { query: Record<string, string | undefined> }] {
  const root = s3tables(bucketOfArn(holder));
  return holder.includes("/table/")
    ? [`${root}/table-replication`, { query: { tableArn: holder, versionToken } }]
    : [`${root}/table-bucket-replication`, { query: { tableBucketARN: holder, versionToken } }];
}

export const destinationsOf = (rule: Rule | null): Destination[] =>
  rule?.configuration.rules.flatMap((one) => one.destinations) ?? [];

export const ruleQuery = (holder: string) =>
  queryOptions({ queryKey: ["rule", holder], queryFn: () => orNull(send<Rule>("GET", ...ruleRequest(holder))) });

export function putRule(holder: string, before: Rule | null, role: string, buckets: string[]): Promise<unknown> {
  const [address, options] = ruleRequest(holder, before?.versionToken);
  // A destination that stays keeps its other settings.
  const destinations = buckets.map(
    (arn) =>
      destinationsOf(before).find((one) => one.destinationTableBucketARN === arn) ?? { destinationTableBucketARN: arn },
  );
  return send("PUT", address, { ...options, body: { configuration: { role, rules: [{ destinations }] } } });
}

export const deleteRule = (holder: string, rule: Rule): Promise<unknown> =>
  send("DELETE", ...ruleRequest(holder, rule.versionToken));

function aboutLinks<Reply>(route: string, tableArn: string) {
  return queryOptions({
    queryKey: [route, tableArn],
    queryFn: () => orNull(send<Reply>("GET", s3tables(bucketOfArn(tableArn)) + route, { query: { tableArn } })),
    refetchInterval: ({ state }) => (state.error ? false : REFRESH_MS),
  });
}

/** Each is null if no rule covers the table. */
export const statusQuery = (tableArn: string) =>
  aboutLinks<{ destinations: LinkStatus[] }>("/replication-status", tableArn);
export const lagsQuery = (tableArn: string) => aboutLinks<Lags>("/firn/replication-lag", tableArn);

export function promote(what: Table | Bucket): Promise<unknown> {
  const address = "name" in what ? ownTableAddress(what) : s3tables(what) + path`/firn/buckets/${what.bucket}`;
  return send("POST", `${address}/promote`, { body: {} });
}

const policy = (...Statement: object[]): string => JSON.stringify({ Version: "2012-10-17", Statement });

function allow(Resource: string[], ...actions: string[]): object {
  return { Effect: "Allow", Resource, Action: actions.map((action) => `s3tables:${action}`) };
}

/** Makes a role with just the rights that the rule needs, and returns its ARN. */
export async function createRole(holder: string, destinations: string[]): Promise<string> {
  const source = bucketOfArn(holder);
  const RoleName = `replicate-${source.bucket.slice(0, 40)}-${randomHex(4)}`;
  const iam = (parameters: Record<string, string>): Promise<string> =>
    sendText("POST", `${endpoint("iam", source.region)}/`, {
      body: new URLSearchParams({ Version: "2010-05-08", RoleName, ...parameters }),
    });
  const trust = {
    Effect: "Allow",
    Principal: { Service: "replication.s3tables.amazonaws.com" },
    Action: "sts:AssumeRole",
  };
  const tables = holder === bucketArn(source) ? `${holder}/table/*` : holder;
  const replicas = destinations.map((arn) => `${arn}/table/*`);
  const PolicyDocument = policy(
    allow([bucketArn(source)], "ListTables"),
    allow([tables], "GetTable", "GetTableMetadataLocation", "GetTableMaintenanceConfiguration", "GetTableData"),
    allow(destinations, "CreateNamespace", "CreateTable"),
    allow(replicas, "GetTableData", "PutTableData", "UpdateTableMetadataLocation", "PutTableMaintenanceConfiguration"),
  );
  await iam({ Action: "CreateRole", AssumeRolePolicyDocument: policy(trust) });
  await iam({ Action: "PutRolePolicy", PolicyName: "replicate", PolicyDocument });
  return `arn:aws:iam::${source.account}:role/${RoleName}`;
}
