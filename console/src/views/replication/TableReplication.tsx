import { useQuery } from "@tanstack/react-query";
import { ArrowUpFromLine } from "lucide-react";
import type { ReactNode } from "react";

import { tableQuery } from "../../api/catalog";
import type { Table } from "../../api/names";
import { type Lags, lagsQuery, type LinkStatus, statusQuery } from "../../api/replication";
import { formatCount, formatDuration, formatTime, NOTHING } from "../../text/format";
import { t } from "../../text/language";
import { Button } from "../../ui/Button";
import { TimeChart } from "../../ui/charts";
import { useDialog } from "../../ui/dialogs";
import { Card, Facts } from "../../ui/layout";
import { Failure, Loaded, Notice } from "../../ui/states";
import { BucketLinks, nameOfBucket, Promote, StatusBadge } from "./parts";
import { RuleCard } from "./RuleCard";

function Destination({ link, lags }: { link: LinkStatus; lags?: Lags | null }): ReactNode {
  const lag = lags?.destinations.find((one) => one.bucket_arn === link.destinationTableBucketArn);
  const copiedAt = link.lastSuccessfulReplicatedUpdate?.timestamp;
  const points = lag?.history.map((one) => ({ x: one.at_ms, y: one.lag_ms })) ?? [];
  if (lags && lag?.commits_behind) points.push({ x: lags.now_ms, y: lag.lag_ms });
  return (
    <Card title={nameOfBucket(link.destinationTableBucketArn)} badge={<StatusBadge link={link} />}>
      {link.failureMessage && (
        <Notice tone={link.replicationStatus === "failed" ? "bad" : "warning"}>{link.failureMessage}</Notice>
      )}
      <Facts
        large
        items={[
          [t("Lag"), lag ? formatDuration(lag.lag_ms) : NOTHING],
          [t("Commits behind"), lag ? formatCount(lag.commits_behind) : NOTHING],
          [t("Last copy"), copiedAt ? formatTime(copiedAt) : NOTHING],
        ]}
      />
      {points.length > 0 && (
        <>
          <p className="muted">{t("How long commits took to arrive: the slowest in each ten seconds.")}</p>
          <TimeChart label={t("Lag")} points={points} format={formatDuration} />
        </>
      )}
    </Card>
  );
}

function Source({ tableArn }: { tableArn: string }): ReactNode {
  const status = useQuery(statusQuery(tableArn));
  const lags = useQuery({ ...lagsQuery(tableArn), enabled: Boolean(status.data) });
  const none = status.data
    ? t("The table follows its bucket's rule. One of its own would replace that.")
    : t("This table is not replicated.");
  return (
    <>
      <Failure error={lags.error} retry={lags.refetch} />
      <Loaded query={status}>
        {(found) =>
          found?.destinations.map((link) => (
            <Destination key={link.destinationTableBucketArn} link={link} lags={lags.data} />
          ))
        }
      </Loaded>
      <RuleCard holder={tableArn} none={none} />
    </>
  );
}

export function TableReplication({ table }: { table: Table }): ReactNode {
  const show = useDialog();
  const promote = (
    <Button icon={ArrowUpFromLine} onClick={() => show(<Promote what={table} />)}>
      {t("Promote")}
    </Button>
  );
  return (
    <Loaded query={useQuery(tableQuery(table))}>
      {({ tableARN, modifiedAt, managedTableInformation: managed }) => {
        if (!managed) return <Source tableArn={tableARN} />;
        const source = managed.replicationInformation.sourceTableARN;
        return (
          <Card title={t("Replica")} hint={t("This table is read-only, and follows its source.")} actions={promote}>
            <Facts
              items={[
                [t("Source bucket"), <BucketLinks arns={[source]} />],
                [t("Source table"), <code>{source}</code>],
                [t("Last changed"), formatTime(modifiedAt)],
              ]}
            />
          </Card>
        );
      }}
    </Loaded>
  );
}
