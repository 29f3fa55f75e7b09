import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useLocation } from "wouter";

import { BUCKET_CATALOG, databasesQuery, DEFAULT_CATALOG, type Scope, workgroupsQuery } from "../../api/athena";
import { bucketsQuery } from "../../api/catalog";
import { t } from "../../text/language";
import { Select } from "../../ui/fields";
import { Page } from "../../ui/layout";
import { Loading } from "../../ui/states";
import { useParameter } from "../../ui/useParameter";
import { sqlLink } from "../links";
import { History } from "./History";
import { Workbench } from "./Workbench";

export default function SqlPage({ region, view }: { region: string; view?: string }): ReactNode {
  const [, navigate] = useLocation();
  const buckets = useQuery(bucketsQuery(region));
  const catalogs = [...(buckets.data ?? []).map(({ name }) => BUCKET_CATALOG + name), DEFAULT_CATALOG];
  const catalog = useParameter("catalog")[0] || (catalogs[0] ?? DEFAULT_CATALOG);
  const workgroup = useParameter("workgroup")[0] || "primary";
  const databases = useQuery({ ...databasesQuery({ region, catalog }), enabled: buckets.isFetched }).data ?? [];
  const scope: Scope = { region, workgroup, catalog, database: useParameter("database")[0] || (databases[0] ?? "") };
  const workgroups = useQuery(workgroupsQuery(region)).data ?? [];

  const picker = (label: string, part: keyof Scope, names: string[]): ReactNode => (
    <Select
      label={label}
      value={scope[part]}
      choices={[...new Set([...names, scope[part]])].map((name) => [name, name.replace(BUCKET_CATALOG, "")])}
      onChange={({ target }) =>
        navigate(sqlLink({ ...scope, ...(part === "catalog" && { database: "" }), [part]: target.value }, view), {
          replace: true,
        })
      }
    />
  );
  const workgroupPicker = workgroups.length > 1 && picker(t("Workgroup"), "workgroup", workgroups);
  const pickers = (
    <>
      {picker(t("Catalog"), "catalog", catalogs)}
      {picker(t("Database"), "database", databases)}
      {workgroupPicker}
    </>
  );
  return (
    <Page
      title="SQL"
      tabs={[
        [t("Editor"), sqlLink(scope)],
        [t("History"), sqlLink(scope, "history")],
      ]}
      actions={view === "history" && <div className="inline-fields">{workgroupPicker}</div>}
    >
      {view === "history" && <History scope={scope} />}
      {view !== "history" &&
        (buckets.isFetched ? <Workbench scope={scope} id={view} pickers={pickers} /> : <Loading />)}
    </Page>
  );
}
