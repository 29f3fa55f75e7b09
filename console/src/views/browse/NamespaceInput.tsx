import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { bucketsQuery, createBucket, createNamespace, namespacesQuery } from "../../api/catalog";
import type { Bucket, Namespace } from "../../api/names";
import { queries } from "../../state";
import { t } from "../../text/language";
import { Input } from "../../ui/fields";

export function NamespaceInput({
  bucket,
  defaultValue,
  isNew,
}: {
  bucket: Bucket;
  defaultValue?: string;
  isNew?: boolean;
}): ReactNode {
  const { data } = useQuery({ ...namespacesQuery(bucket), enabled: !isNew });
  const names = data?.map((space) => space.namespace[0]) ?? [];
  return (
    <Input
      name="namespace"
      label={t("Namespace")}
      hint={t("It is created if it is not there.")}
      suggestions={names}
      defaultValue={defaultValue}
      required
    />
  );
}

/** Creates the bucket and the namespace where they are missing. For a user who may not list them, they are taken to exist. */
export async function ensureNamespace(space: Namespace): Promise<void> {
  const buckets = await queries.fetchQuery(bucketsQuery(space.region)).catch(() => null);
  if (buckets?.every(({ name }) => name !== space.bucket)) await createBucket(space);
  const spaces = await queries.fetchQuery(namespacesQuery(space)).catch(() => null);
  if (spaces?.every(({ namespace }) => namespace[0] !== space.namespace)) await createNamespace(space);
}
