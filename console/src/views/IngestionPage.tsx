import { useQuery } from "@tanstack/react-query";
import { ArrowDownToLine } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";

import { DEFAULT_CATALOG } from "../api/athena";
import { type Feed, type FeedKind, feedsQuery } from "../api/ingestion";
import { useSession } from "../state";
import { formatCount, formatDuration, formatTime, NOTHING } from "../text/format";
import { type Phrase, t } from "../text/language";
import { Dialog, useDialog } from "../ui/dialogs";
import { Grid } from "../ui/Grid";
import { Card, Facts, Page } from "../ui/layout";
import { Badge, Empty, Loaded, Notice, type Tone } from "../ui/states";
import { tableLink } from "./links";

const STATUSES: Record<string, [Phrase, Tone]> = {
  CREATING: ["Creating", "info"],
  ACTIVE: ["Active", "good"],
  MODIFYING: ["Modifying", "info"],
  SYNCING: ["Syncing", "info"],
  NEEDS_ATTENTION: ["Needs attention", "warning"],
  FAILED: ["Failed", "bad"],
  DELETING: ["Deleting", "plain"],
};

const MOST_NOTICES = 5;

function Status({ status }: { status: string }): ReactNode {
  const [phrase, tone] = STATUSES[status] ?? [];
  return <Badge tone={tone}>{phrase ? t(phrase) : status}</Badge>;
}

function Tables({ region, feed, close }: { region: string; feed: Feed; close?: () => void }): ReactNode {
  const { account } = useSession();
  if (feed.tables.length === 0) return NOTHING;
  return feed.tables.map((table, index) => {
    const name = `${table.namespace}.${table.name}`;
    const isInBucket = table.bucket !== DEFAULT_CATALOG; // The console browses only table buckets.
    return (
      <span key={name}>
        {index > 0 && ", "}
        {isInBucket ? (
          <Link href={tableLink({ account, region, ...table })} onClick={close}>
            {name}
          </Link>
        ) : (
          name
        )}
      </span>
    );
  });
}

function Details({ region, feed }: { region: string; feed: Feed }): ReactNode {
  return (
    <Dialog title={feed.name} wide>
      {(close) => (
        <>
          {feed.error && <Notice tone="warning">{feed.error}</Notice>}
          <Facts
            items={[
              ["ARN", <code>{feed.arn}</code>],
              [t("Source"), feed.source ? <code>{feed.source}</code> : "PutRecord"],
              [t("Owner"), <code>{feed.role ?? NOTHING}</code>],
              [t("Tables"), <Tables region={region} feed={feed} close={close} />],
              [t("Last rows"), feed.written_at_ms ? formatTime(feed.written_at_ms) : NOTHING],
            ]}
          />
        </>
      )}
    </Dialog>
  );
}

function Feeds({
  region,
  kind,
  label,
  none,
}: {
  region: string;
  kind: FeedKind;
  label: string;
  none: string;
}): ReactNode {
  const show = useDialog();
  const nameOf = (feed: Feed): ReactNode => (
    <button className="link" onClick={() => show(<Details region={region} feed={feed} />)}>
      {feed.name}
    </button>
  );
  return (
    <Loaded query={useQuery(feedsQuery(region, kind))}>
      {(feeds) =>
        feeds.length === 0 ? (
          <Empty icon={ArrowDownToLine} title={t("None in this region")}>
            {none}
          </Empty>
        ) : (
          <>
            {feeds
              .filter((feed) => feed.error)
              .slice(0, MOST_NOTICES)
              .map((feed) => (
                <Notice key={feed.arn} tone="warning">
                  <strong>{feed.name}</strong>: {feed.error}
                </Notice>
              ))}
            <Grid
              label={label}
              rows={feeds}
              columns={[
                { header: t("Name"), cell: nameOf },
                { header: t("Status"), cell: (feed) => <Status status={feed.status} />, width: 140 },
                { header: t("Owner"), cell: (feed) => feed.role?.replace(/.*:role\//, "") ?? NOTHING },
                { header: t("Tables"), cell: (feed) => <Tables region={region} feed={feed} /> },
                { header: t("Lag"), cell: (feed) => formatDuration(feed.lag_ms), width: 90, align: "end" },
                { header: t("Rows"), cell: (feed) => formatCount(feed.rows), width: 130, align: "end" },
                { header: t("Set aside"), cell: (feed) => formatCount(feed.set_aside), width: 100, align: "end" },
                { header: t("Errors"), cell: (feed) => formatCount(feed.failures), width: 80, align: "end" },
              ]}
            />
          </>
        )
      }
    </Loaded>
  );
}

export function IngestionPage({ region }: { region: string }): ReactNode {
  return (
    <Page title={t("Ingestion")}>
      <Card
        title={t("Integrations")}
        hint={t("Copies of PostgreSQL and DynamoDB tables. The owner is the role that writes them.")}
      >
        <Feeds
          region={region}
          kind="integrations"
          label={t("Integrations")}
          none={t("Create one with “aws glue create-integration”.")}
        />
      </Card>
      <Card
        title={t("Firehose streams")}
        hint={t("Records that cannot be written are set aside in the stream's error bucket.")}
      >
        <Feeds
          region={region}
          kind="streams"
          label={t("Firehose streams")}
          none={t("Create one with “aws firehose create-delivery-stream”.")}
        />
      </Card>
    </Page>
  );
}
