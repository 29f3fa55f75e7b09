import { type Scope, scopeOf } from "../api/athena";
import { path, withQuery } from "../api/http";
import type { Bucket, Namespace, Table } from "../api/names";
import { t } from "../text/language";
import type { Destination } from "../ui/layout";

export const bucketsLink = (region: string): string => path`/${region}/buckets`;
export const bucketLink = ({ region, bucket }: Bucket): string => path`/${region}/buckets/${bucket}`;
export const namespaceLink = (space: Namespace): string => bucketLink(space) + path`/namespaces/${space.namespace}`;
export const tableLink = (table: Table): string => namespaceLink(table) + path`/tables/${table.name}`;

/** `view` is a query's id, or "history". */
export function sqlLink({ region, catalog, database, workgroup }: Scope, view?: string, sql?: string): string {
  const query = { catalog, database, workgroup: workgroup === "primary" ? "" : workgroup, sql };
  return withQuery(view ? path`/${region}/sql/${view}` : path`/${region}/sql`, query);
}

export const queryLink = (table: Table, sql: string): string => sqlLink(scopeOf(table), undefined, sql);

export function trailTo(place: { region: string } | Bucket | Namespace): Destination[] {
  const trail: Destination[] = [
    [t("Regions"), "/regions"],
    [place.region, bucketsLink(place.region)],
  ];
  if ("bucket" in place) trail.push([place.bucket, bucketLink(place)]);
  if ("namespace" in place) trail.push([place.namespace, namespaceLink(place)]);
  return trail;
}
