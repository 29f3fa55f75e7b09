import { useQuery } from "@tanstack/react-query";
import { FileUp, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";

import { bucketsQuery } from "../../api/catalog";
import { bucketOfArn } from "../../api/names";
import { formatTime } from "../../text/format";
import { t } from "../../text/language";
import { Button } from "../../ui/Button";
import { useDialog } from "../../ui/dialogs";
import { Card, Page } from "../../ui/layout";
import { SearchableGrid } from "../../ui/SearchableGrid";
import { Loaded } from "../../ui/states";
import { Clients } from "../connect/ConnectPage";
import { bucketLink } from "../links";
import { UploadDialog } from "../upload/UploadDialog";
import { CreateBucket } from "./dialogs";

function Welcome({ region }: { region: string }): ReactNode {
  const show = useDialog();
  return (
    <>
      <Card
        title={t("Welcome to Firn")}
        hint={t("{region} has no table buckets yet. There are three ways to begin.", { region })}
      >
        <div className="columns">
          <button className="start" onClick={() => show(<UploadDialog place={{ region }} />)}>
            <FileUp />
            <strong>{t("Drop a file on this page")}</strong>
            <span>{t("A CSV, JSON Lines or Parquet file becomes a table that you can query at once.")}</span>
          </button>
          <button className="start" onClick={() => show(<CreateBucket region={region} />)}>
            <Plus />
            <strong>{t("Start with an empty bucket")}</strong>
            <span>{t("A table bucket holds namespaces, and those hold tables.")}</span>
          </button>
        </div>
      </Card>
      <Clients title={t("Or connect a client")} region={region} buckets={[]} />
    </>
  );
}

export function BucketsPage({ region }: { region: string }): ReactNode {
  const show = useDialog();
  const create = (
    <Button icon={Plus} tone="primary" onClick={() => show(<CreateBucket region={region} />)}>
      {t("Create table bucket")}
    </Button>
  );
  return (
    <Page title={t("Table buckets")} trail={[[t("Regions"), "/regions"]]} actions={create}>
      <Loaded query={useQuery(bucketsQuery(region))}>
        {(buckets) => (
          <SearchableGrid
            label={t("Table buckets")}
            rows={buckets}
            textOf={(bucket) => bucket.name}
            empty={<Welcome region={region} />}
            columns={[
              {
                header: t("Name"),
                cell: ({ arn, name }) => <Link href={bucketLink(bucketOfArn(arn))}>{name}</Link>,
                width: 280,
              },
              { header: "ARN", cell: ({ arn }) => <code>{arn}</code> },
              { header: t("Created"), cell: (bucket) => formatTime(bucket.createdAt), width: 200 },
            ]}
          />
        )}
      </Loaded>
    </Page>
  );
}
