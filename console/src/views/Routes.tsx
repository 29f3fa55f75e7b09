import { Compass } from "lucide-react";
import { lazy, type ReactNode } from "react";
import { Route, Switch } from "wouter";

import { useSession } from "../state";
import { t } from "../text/language";
import { Page } from "../ui/layout";
import { Empty } from "../ui/states";
import { BucketPage } from "./browse/BucketPage";
import { BucketsPage } from "./browse/BucketsPage";
import { NamespacePage } from "./browse/NamespacePage";
import { Home, RegionsPage } from "./browse/RegionsPage";
import { ConnectPage } from "./connect/ConnectPage";
import { IngestionPage } from "./IngestionPage";
import { ReplicationPage } from "./replication/ReplicationPage";

// These bring the editor and the charts.
const SqlPage = lazy(() => import("./sql/SqlPage"));
const TablePage = lazy(() => import("./table/TablePage"));

export function Routes(): ReactNode {
  const { account } = useSession();
  return (
    <Switch>
      <Route path="/" component={Home} />
      <Route path="/regions" component={RegionsPage} />
      <Route path="/:region/buckets">{({ region }) => <BucketsPage region={region} />}</Route>
      <Route path="/:region/buckets/:bucket/namespaces/:namespace/tables/:name/:tab?">
        {({ region, bucket, namespace, name, tab }) => (
          <TablePage
            key={[region, bucket, namespace, name].join()}
            table={{ account, region, bucket, namespace, name }}
            tab={tab}
          />
        )}
      </Route>
      <Route path="/:region/buckets/:bucket/namespaces/:namespace">
        {({ region, bucket, namespace }) => <NamespacePage space={{ account, region, bucket, namespace }} />}
      </Route>
      <Route path="/:region/buckets/:bucket/:tab?">
        {({ region, bucket, tab }) => <BucketPage bucket={{ account, region, bucket }} tab={tab} />}
      </Route>
      <Route path="/:region/sql/:view?">
        {({ region, view }) => <SqlPage key={region} region={region} view={view} />}
      </Route>
      <Route path="/:region/replication">{({ region }) => <ReplicationPage region={region} />}</Route>
      <Route path="/:region/ingestion">{({ region }) => <IngestionPage region={region} />}</Route>
      <Route path="/:region/connect">{({ region }) => <ConnectPage region={region} />}</Route>
      <Route>
        <Page title={t("Not found")}>
          <Empty icon={Compass} title={t("There is no view at this address")} />
        </Page>
      </Route>
    </Switch>
  );
}
