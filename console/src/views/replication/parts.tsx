import type { ReactNode } from "react";
import { Link } from "wouter";

import { type Bucket, bucketOfArn, type Table } from "../../api/names";
import { type LinkStatus, promote } from "../../api/replication";
import { t } from "../../text/language";
import { FormDialog } from "../../ui/dialogs";
import { Badge } from "../../ui/states";
import { bucketLink } from "../links";

export function nameOfBucket(arn: string): string {
  const { region, bucket } = bucketOfArn(arn);
  return `${region} / ${bucket}`;
}

export function BucketLinks({ arns }: { arns: string[] }): ReactNode {
  return arns.map((arn, index) => (
    <span key={arn}>
      {index > 0 && ", "}
      <Link href={bucketLink(bucketOfArn(arn))} title={arn}>
        {nameOfBucket(arn)}
      </Link>
    </span>
  ));
}

const STATUSES = {
  completed: ["Up to date", "good"],
  pending: ["Catching up", "info"],
  failed: ["Failed", "bad"],
} as const;

export function StatusBadge({ link }: { link: LinkStatus }): ReactNode {
  if (link.replicationStatus === "pending" && link.failureMessage) return <Badge tone="warning">{t("Retrying")}</Badge>;
  const [phrase, tone] = STATUSES[link.replicationStatus];
  return <Badge tone={tone}>{t(phrase)}</Badge>;
}

export function Promote({ what }: { what: Table | Bucket }): ReactNode {
  const name = "name" in what ? what.name : what.bucket;
  return (
    <FormDialog
      title={t("Promote {name}?", { name })}
      verb={t("Promote")}
      danger
      confirm={name}
      act={() => promote(what)}
    >
      <p>
        {t(
          "A promoted replica becomes writable, and takes nothing more from its source. Commits that have not arrived yet will be missing.",
        )}
      </p>
      <p>{t("The source stays writable, so stop its writers first.")}</p>
    </FormDialog>
  );
}
