import { useQuery } from "@tanstack/react-query";
import { FileUp, Plus, Table2 } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";

import { tablesQuery, type TableSummary } from "../../api/catalog";
import type { Bucket } from "../../api/names";
import { formatTime } from "../../text/format";
import { t } from "../../text/language";
import { Button } from "../../ui/Button";
import { useDialog } from "../../ui/dialogs";
import { SearchableGrid } from "../../ui/SearchableGrid";
import { Badge, Empty, Loaded } from "../../ui/states";
import { namespaceLink, tableLink } from "../links";
import { UploadDialog } from "../upload/UploadDialog";
import { CreateTable } from "./CreateTable";

interface Props {
  bucket: Bucket;
  namespace?: string;
}

export const fullName = (table: TableSummary): string => `${table.namespace[0]}.${table.name}`;

export function NewTableButtons({ bucket, namespace }: Props): ReactNode {
  const show = useDialog();
  return (
    <>
      <Button icon={FileUp} onClick={() => show(<UploadDialog place={{ ...bucket, namespace }} />)}>
        {t("Load a file")}
      </Button>
      <Button icon={Plus} tone="primary" onClick={() => show(<CreateTable bucket={bucket} namespace={namespace} />)}>
        {t("Create table")}
      </Button>
    </>
  );
}

export function TableList({ bucket, namespace }: Props): ReactNode {
  const nameOf = ({ name, namespace: [space], managedByService }: TableSummary): ReactNode => (
    <>
      <Link href={tableLink({ ...bucket, namespace: space, name })}>{name}</Link>{" "}
      {managedByService && <Badge tone="info">{t("Replica")}</Badge>}
    </>
  );
  const spaceOf = ({ namespace: [space] }: TableSummary): ReactNode => (
    <Link className="muted" tabIndex={-1} href={namespaceLink({ ...bucket, namespace: space })}>
      {space}
    </Link>
  );
  return (
    <Loaded query={useQuery(tablesQuery(bucket, namespace))}>
      {(tables) => (
        <SearchableGrid
          label={t("Tables")}
          rows={tables}
          textOf={fullName}
          empty={
            <Empty icon={Table2} title={t("No tables yet")}>
              {t("Create one, or drop a CSV or Parquet file on this page.")}
            </Empty>
          }
          columns={[
            { header: t("Name"), cell: nameOf },
            { header: t("Namespace"), cell: spaceOf },
            { header: t("Last changed"), cell: (table) => formatTime(table.modifiedAt), width: 200 },
            { header: t("Created"), cell: (table) => formatTime(table.createdAt), width: 200 },
          ]}
        />
      )}
    </Loaded>
  );
}
