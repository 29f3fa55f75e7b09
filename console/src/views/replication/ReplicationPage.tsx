import { useQuery } from "@tanstack/react-query";
import { Globe } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";

import { bucketsQuery } from "../../api/catalog";
import { bucketOfArn } from "../../api/names";
import { destinationsOf, ruleQuery } from "../../api/replication";
import { t } from "../../text/language";
import { Page } from "../../ui/layout";
import { SearchableGrid } from "../../ui/SearchableGrid";
import { Empty, Loaded } from "../../ui/states";
import { bucketLink } from "../links";
import { BucketLinks } from "./parts";

function Destinations({ arn }: { arn: string }): ReactNode {
  const { data, error, isPending } = useQuery(ruleQuery(arn));
  if (!data)
    return (
      <span className="muted">{error?.message ?? (isPending ? t("Loading…") : t("No rule for the whole bucket"))}</span>
    );
  return <BucketLinks arns={destinationsOf(data).map((one) => one.destinationTableBucketARN)} />;
}

export function ReplicationPage({ region }: { region: string }): ReactNode {
  return (
    <Page title={t("Replication")}>
      <p className="muted">
        {t("Choose a bucket to see how its tables stand, to set up a rule, or to promote its replicas.")}
      </p>
      <Loaded query={useQuery(bucketsQuery(region))}>
        {(buckets) => (
          <SearchableGrid
            label={t("Table buckets")}
            rows={buckets}
            textOf={(bucket) => bucket.name}
            empty={<Empty icon={Globe} title={t("No table buckets yet")} />}
            columns={[
              {
                header: t("Table bucket"),
                cell: ({ arn, name }) => <Link href={`${bucketLink(bucketOfArn(arn))}/replication`}>{name}</Link>,
                width: 320,
              },
              { header: t("Destinations"), cell: ({ arn }) => <Destinations arn={arn} /> },
            ]}
          />
        )}
      </Loaded>
    </Page>
  );
}
