import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { bucketsQuery } from "../../api/catalog";
import { bucketArn } from "../../api/names";
import { useSession } from "../../state";
import { t } from "../../text/language";
import { Copyable } from "../../ui/Copy";
import { Select } from "../../ui/fields";
import { Card, Page } from "../../ui/layout";
import { Failure, Loading } from "../../ui/states";
import { useParameter } from "../../ui/useParameter";
import { recipesFor } from "./recipes";

export function Clients({ title, region, buckets }: { title: string; region: string; buckets: string[] }): ReactNode {
  const session = useSession();
  const [askedClient, setClient] = useParameter("client");
  const [askedBucket, setBucket] = useParameter("bucket");
  // A crafted link must not put its own text into what the user pastes into a shell.
  const bucket = buckets.includes(askedBucket) ? askedBucket : (buckets[0] ?? "lake");
  if (!/^[a-z0-9-]+$/.test(region)) return null;
  const arn = bucketArn({ account: session.account, region, bucket });
  const recipes = recipesFor({ url: location.origin, region, bucket, arn, keyId: session.access_key_id });
  const client = recipes.has(askedClient) ? askedClient : "AWS CLI";
  const picker = buckets.length > 1 && (
    <Select
      label={t("Table bucket")}
      choices={buckets}
      value={bucket}
      onChange={(event) => setBucket(event.target.value)}
    />
  );
  return (
    <Card title={title} hint={t("Put your secret in place of SECRET_ACCESS_KEY.")} actions={picker}>
      <div className="segments" role="group" aria-label={t("Client")}>
        {[...recipes.keys()].map((name) => (
          <button key={name} aria-pressed={name === client} onClick={() => setClient(name)}>
            {name}
          </button>
        ))}
      </div>
      <Copyable block text={recipes.get(client) ?? ""} />
    </Card>
  );
}

export function ConnectPage({ region }: { region: string }): ReactNode {
  const { data = [], error, isPending } = useQuery(bucketsQuery(region));
  return (
    <Page title={t("Connect")}>
      <Failure error={error} />
      {isPending ? (
        <Loading />
      ) : (
        <Clients title={t("Connection settings")} region={region} buckets={data.map(({ name }) => name)} />
      )}
    </Page>
  );
}
