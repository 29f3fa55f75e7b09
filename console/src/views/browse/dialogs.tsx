import type { ReactNode } from "react";
import { useLocation } from "wouter";

import {
  createBucket,
  createNamespace,
  dropBucket,
  dropNamespace,
  type DroppedTable,
  dropTable,
  restoreTable,
} from "../../api/catalog";
import type { Bucket, Namespace, Table } from "../../api/names";
import { useSession } from "../../state";
import { t } from "../../text/language";
import { FormDialog } from "../../ui/dialogs";
import { Input, valueOf } from "../../ui/fields";
import { bucketLink, bucketsLink, namespaceLink, tableLink } from "../links";

export function CreateBucket({ region }: { region: string }): ReactNode {
  const [, navigate] = useLocation();
  const { account } = useSession();
  const act = async (form: FormData): Promise<void> => {
    const bucket = { account, region, bucket: valueOf(form, "name").trim() };
    await createBucket(bucket);
    navigate(bucketLink(bucket));
  };
  return (
    <FormDialog title={t("Create table bucket")} verb={t("Create")} act={act}>
      <Input name="name" label={t("Name")} hint={t("3 to 63 lower-case letters, digits and hyphens.")} required />
    </FormDialog>
  );
}

export function CreateNamespace({ bucket }: { bucket: Bucket }): ReactNode {
  const [, navigate] = useLocation();
  const act = async (form: FormData): Promise<void> => {
    const space = { ...bucket, namespace: valueOf(form, "name").trim() };
    await createNamespace(space);
    navigate(namespaceLink(space));
  };
  return (
    <FormDialog title={t("Create namespace")} verb={t("Create")} act={act}>
      <Input name="name" label={t("Name")} hint={t("Lower-case letters, digits and underscores.")} required />
    </FormDialog>
  );
}

interface DropProps {
  name: string;
  consequence: string;
  drop: () => Promise<unknown>;
  then: string;
}

function Drop({ name, consequence, drop, then }: DropProps): ReactNode {
  const [, navigate] = useLocation();
  return (
    <FormDialog
      title={t("Drop {name}?", { name })}
      verb={t("Drop")}
      danger
      confirm={name}
      act={() => drop().then(() => navigate(then))}
    >
      <p>{consequence}</p>
    </FormDialog>
  );
}

export function DropBucket({ bucket }: { bucket: Bucket }): ReactNode {
  const consequence = t("Only a bucket without namespaces can be dropped. Its policy and settings go with it.");
  return (
    <Drop
      name={bucket.bucket}
      consequence={consequence}
      drop={() => dropBucket(bucket)}
      then={bucketsLink(bucket.region)}
    />
  );
}

export function DropNamespace({ space }: { space: Namespace }): ReactNode {
  const consequence = t("Only a namespace without tables and views can be dropped.");
  return (
    <Drop
      name={space.namespace}
      consequence={consequence}
      drop={() => dropNamespace(space)}
      then={`${bucketLink(space)}/namespaces`}
    />
  );
}

export function DropTable({ table }: { table: Table }): ReactNode {
  const consequence = t(
    "It can be restored from the bucket's dropped tables until its files are erased, by default in seven days.",
  );
  return (
    <Drop
      name={table.name}
      consequence={consequence}
      drop={() => dropTable(table)}
      then={`${bucketLink(table)}/dropped`}
    />
  );
}

export function RestoreTable({ bucket, dropped }: { bucket: Bucket; dropped: DroppedTable }): ReactNode {
  const [, navigate] = useLocation();
  const act = async (form: FormData): Promise<void> => {
    const table = { ...bucket, namespace: valueOf(form, "namespace").trim(), name: valueOf(form, "name").trim() };
    await restoreTable(table, dropped.id);
    navigate(tableLink(table));
  };
  return (
    <FormDialog title={t("Restore {name}", { name: dropped.name })} verb={t("Restore")} act={act}>
      <p>{t("It returns with its history, tags and settings.")}</p>
      <Input name="namespace" label={t("Namespace")} defaultValue={dropped.namespace} required />
      <Input name="name" label={t("Name")} defaultValue={dropped.name} required />
    </FormDialog>
  );
}
