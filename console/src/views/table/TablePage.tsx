import { useQuery } from "@tanstack/react-query";
import { RotateCw, SquareTerminal, Trash2 } from "lucide-react";
import { createElement, type ReactNode } from "react";
import { Link } from "wouter";

import { PREVIEW_ROWS, previewQuery, quoted } from "../../api/athena";
import { tableQuery } from "../../api/catalog";
import type { Table } from "../../api/names";
import { queries } from "../../state";
import { formatCount } from "../../text/format";
import { type Phrase, t } from "../../text/language";
import { Button } from "../../ui/Button";
import { useDialog } from "../../ui/dialogs";
import { Page } from "../../ui/layout";
import { Badge, Loaded } from "../../ui/states";
import { DropTable } from "../browse/dialogs";
import { queryLink, tableLink, trailTo } from "../links";
import { TableReplication } from "../replication/TableReplication";
import { ResultGrid } from "../sql/ResultGrid";
import { Health } from "./Health";
import { Maintenance } from "./Maintenance";
import { Overview } from "./Overview";
import { Policy } from "./Policy";
import { Properties } from "./Properties";
import { Snapshots } from "./Snapshots";

function Preview({ table }: { table: Table }): ReactNode {
  return (
    <>
      <p className="muted">{t("Up to {n} rows, in no particular order.", { n: formatCount(PREVIEW_ROWS) })}</p>
      <Loaded query={useQuery(previewQuery(table))}>
        {({ columns, rows }) => <ResultGrid columns={columns} rows={rows} />}
      </Loaded>
    </>
  );
}

const TABS: [string, Phrase, (props: { table: Table }) => ReactNode][] = [
  ["", "Overview", Overview],
  ["preview", "Preview", Preview],
  ["snapshots", "Snapshots", Snapshots],
  ["health", "Health", Health],
  ["maintenance", "Maintenance", Maintenance],
  ["replication", "Replication", TableReplication],
  ["properties", "Properties", Properties],
  ["policy", "Policy", Policy],
];

export default function TablePage({ table, tab = "" }: { table: Table; tab?: string }): ReactNode {
  const show = useDialog();
  const isReplica = useQuery(tableQuery(table)).data?.managedByService !== undefined;
  const view = TABS.find(([name]) => name === tab)?.[2] ?? Overview;
  return (
    <Page
      title={table.name}
      trail={trailTo(table)}
      badge={isReplica && <Badge tone="info">{t("Replica")}</Badge>}
      tabs={TABS.map(([name, phrase]) => [t(phrase), tableLink(table) + (name && `/${name}`)])}
      actions={
        <>
          <Button icon={Trash2} title={t("Drop table")} onClick={() => show(<DropTable table={table} />)} />
          <Button icon={RotateCw} title={t("Refresh")} onClick={() => void queries.invalidateQueries()} />
          <Link className="button primary" href={queryLink(table, `SELECT *\nFROM ${quoted(table.name)}\nLIMIT 1000`)}>
            <SquareTerminal />
            {t("Query")}
          </Link>
        </>
      }
    >
      {createElement(view, { table })}
    </Page>
  );
}
