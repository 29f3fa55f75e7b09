import { useQuery } from "@tanstack/react-query";
import { ArrowUpFromLine, Table2 } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";

import { tablesQuery } from "../../api/catalog";
import { type Bucket, bucketArn } from "../../api/names";
import { statusQuery } from "../../api/replication";
import { t } from "../../text/language";
import { Button } from "../../ui/Button";
import { useDialog } from "../../ui/dialogs";
import { SearchableGrid } from "../../ui/SearchableGrid";
import { Badge, Empty, Loaded, Notice } from "../../ui/states";
import { fullName } from "../browse/TableList";
import { tableLink } from "../links";
import { nameOfBucket, Promote, StatusBadge } from "./parts";
import { RuleCard } from "./RuleCard";

/** Only the rows in sight ask. */
function Statuses({ tableArn }: { tableArn: string }): ReactNode {
  const { data, error, isPending } = useQuery(statusQuery(tableArn));
  if (!data)
    return <span className="muted">{error?.message ?? (isPending ? t("Loading…") : t("Not replicated"))}</span>;
  return data.destinations.map((link) => (
    <span key={link.destinationTableBucketArn} className="spaced" title={link.failureMessage}>
      <StatusBadge link={link} /> {nameOfBucket(link.destinationTableBucketArn)}{" "}
      <span className="muted">{link.failureMessage}</span>
    </span>
  ));
}

export function BucketReplication({ bucket }: { bucket: Bucket }): ReactNode {
  const show = useDialog();
  const tables = useQuery(tablesQuery(bucket));
  const promoteAll = (
    <Button icon={ArrowUpFromLine} onClick={() => show(<Promote what={bucket} />)}>
      {t("Promote all")}
    </Button>
  );
  return (
    <>
      {tables.data?.some((table) => table.managedByService) && (
        <Notice tone="info" action={promoteAll}>
          {t("This bucket holds replicas, which are read-only.")}
        </Notice>
      )}
      <RuleCard
        holder={bucketArn(bucket)}
        none={t("A bucket's rule copies its present and future tables to other table buckets.")}
      />
      <Loaded query={tables}>
        {(all) => (
          <SearchableGrid
            label={t("Tables")}
            rows={all}
            textOf={fullName}
            empty={<Empty icon={Table2} title={t("No tables yet")} />}
            columns={[
              {
                header: t("Table"),
                cell: (table) => (
                  <Link
                    href={`${tableLink({ ...bucket, namespace: table.namespace[0], name: table.name })}/replication`}
                  >
                    {fullName(table)}
                  </Link>
                ),
                width: 320,
              },
              {
                header: t("Status"),
                cell: (table) =>
                  table.managedByService ? (
                    <Badge tone="info">{t("Replica")}</Badge>
                  ) : (
                    <Statuses tableArn={table.tableARN} />
                  ),
              },
            ]}
          />
        )}
      </Loaded>
    </>
  );
}
