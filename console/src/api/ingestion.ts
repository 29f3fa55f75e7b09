import { queryOptions } from "@tanstack/react-query";

import { send } from "./http";
import { s3tables } from "./names";

/** An integration or a stream. */
export interface Feed {
  arn: string;
  name: string;
  status: string;
  source: string;
  role?: string;
  error?: string;
  rows: number;
  set_aside: number;
  failures: number;
  written_at_ms?: number;
  lag_ms: number;
  tables: { bucket: string; namespace: string; name: string }[];
}

export type FeedKind = "integrations" | "streams";

export const feedsQuery = (region: string, kind: FeedKind) =>
  queryOptions({
    queryKey: [kind, region],
    queryFn: async () => (await send<{ items: Feed[] }>("GET", `${s3tables({ region })}/firn/${kind}`)).items,
    refetchInterval: ({ state }) => (state.error ? false : 3000),
  });
