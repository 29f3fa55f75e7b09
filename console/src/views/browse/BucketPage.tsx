import { useQuery } from "@tanstack/react-query";
import { ArchiveRestore, FolderOpen, FolderPlus, Trash2 } from "lucide-react";
import { createElement, type ReactNode } from "react";
import { Link } from "wouter";

import { droppedQuery, namespacesQuery } from "../../api/catalog";
import type { Bucket } from "../../api/names";
import { formatTime } from "../../text/format";
import { t } from "../../text/language";
import { Button } from "../../ui/Button";
import { useDialog } from "../../ui/dialogs";
import { Page } from "../../ui/layout";
import { SearchableGrid } from "../../ui/SearchableGrid";
import { Empty, Loaded } from "../../ui/states";
import { bucketLink, namespaceLink, trailTo } from "../links";
import { BucketReplication } from "../replication/BucketReplication";
import { CreateNamespace, DropBucket, RestoreTable } from "./dialogs";
import { NewTableButtons, TableList } from "./TableList";

function Namespaces({ bucket }: { bucket: Bucket }): ReactNode {
  return (
    <Loaded query={useQuery(namespacesQuery(bucket))}>
      {(spaces) => (
        <SearchableGrid
          label={t("Namespaces")}
          rows={spaces}
          textOf={(space) => space.namespace[0]}
          empty={<Empty icon={FolderOpen} title={t("No namespaces yet")} />}
          columns={[
            {
              header: t("Name"),
              cell: ({ namespace: [namespace] }) => (
                <Link href={namespaceLink({ ...bucket, namespace })}>{namespace}</Link>
              ),
            },
            { header: t("Created by"), cell: (space) => space.createdBy, width: 200 },
            { header: t("Created"), cell: (space) => formatTime(space.createdAt), width: 200 },
          ]}
        />
      )}
    </Loaded>
  );
}

function Dropped({ bucket }: { bucket: Bucket }): ReactNode {
  const show = useDialog();
  return (
    <Loaded query={useQuery(droppedQuery(bucket))}>
      {(tables) => (
        <SearchableGrid
          label={t("Dropped tables")}
          rows={tables}
          textOf={(table) => `${table.namespace}.${table.name}`}
          empty={
            <Empty icon={ArchiveRestore} title={t("No dropped tables")}>
              {t("A dropped table waits here until its files are erased.")}
            </Empty>
          }
          columns={[
            { header: t("Name"), cell: (table) => table.name },
            { header: t("Namespace"), cell: (table) => table.namespace },
            { header: t("Dropped"), cell: (table) => formatTime(table.dropped_at_ms), width: 200 },
            {
              header: t("To be erased"),
              cell: ({ erased_at_ms: at }) => (at ? formatTime(at) : t("Only on request")),
              width: 200,
            },
            {
              header: t("Actions"),
              cell: (table) => (
                <Button icon={ArchiveRestore} onClick={() => show(<RestoreTable bucket={bucket} dropped={table} />)}>
                  {t("Restore")}
                </Button>
              ),
              width: 130,
              align: "end",
            },
          ]}
        />
      )}
    </Loaded>
  );
}

const VIEWS = new Map([
  ["namespaces", Namespaces],
  ["replication", BucketReplication],
  ["dropped", Dropped],
]);

export function BucketPage({ bucket, tab = "" }: { bucket: Bucket; tab?: string }): ReactNode {
  const show = useDialog();
  const here = bucketLink(bucket);
  const view = VIEWS.get(tab) ?? TableList;
  return (
    <Page
      title={bucket.bucket}
      trail={trailTo({ region: bucket.region })}
      tabs={[
        [t("Tables"), here],
        [t("Namespaces"), `${here}/namespaces`],
        [t("Replication"), `${here}/replication`],
        [t("Dropped tables"), `${here}/dropped`],
      ]}
      actions={
        <>
          <Button icon={Trash2} title={t("Drop bucket")} onClick={() => show(<DropBucket bucket={bucket} />)} />
          <Button icon={FolderPlus} onClick={() => show(<CreateNamespace bucket={bucket} />)}>
            {t("Create namespace")}
          </Button>
          <NewTableButtons bucket={bucket} />
        </>
      }
    >
      {createElement(view, { bucket })}
    </Page>
  );
}
