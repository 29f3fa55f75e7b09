import { Camera, GitBranch, Search, Tag, Undo2 } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { Link } from "wouter";

import { quoted } from "../../api/athena";
import type { Metadata, Snapshot, SnapshotId } from "../../api/iceberg";
import type { Table } from "../../api/names";
import { formatCount, formatTime } from "../../text/format";
import { t } from "../../text/language";
import { Button } from "../../ui/Button";
import { TimeChart } from "../../ui/charts";
import { useDialog } from "../../ui/dialogs";
import { Card } from "../../ui/layout";
import { SearchableGrid } from "../../ui/SearchableGrid";
import { Badge, Empty } from "../../ui/states";
import { queryLink } from "../links";
import { WithMetadata } from "./Overview";
import { AddRef, RemoveRef, RollBack, SnapshotDetails } from "./snapshotDialogs";

interface Entry {
  snapshot: Snapshot;
  refs: string[];
  isOnMain: boolean;
}

const MOST_POINTS = 600;

/** The newest first. */
function timelineOf({ snapshots = [], refs = {} }: Metadata): Entry[] {
  const entries = new Map<SnapshotId | undefined, Entry>();
  for (const snapshot of snapshots) entries.set(snapshot["snapshot-id"], { snapshot, refs: [], isOnMain: false });
  for (const [name, ref] of Object.entries(refs)) entries.get(ref["snapshot-id"])?.refs.push(name);
  let entry = entries.get(refs.main?.["snapshot-id"]);
  for (; entry && !entry.isOnMain; entry = entries.get(entry.snapshot["parent-snapshot-id"])) entry.isOnMain = true;
  return [...entries.values()]
    .reverse()
    .sort((a, b) => Number(b.snapshot["timestamp-ms"]) - Number(a.snapshot["timestamp-ms"]));
}

function rowsOverTime(entries: Entry[]): { x: number; y: number }[] {
  const known = entries.filter(({ snapshot, isOnMain }) => isOnMain && snapshot.summary?.["total-records"]);
  const step = Math.ceil(known.length / MOST_POINTS);
  return known
    .filter((_, index) => index % step === 0)
    .map(({ snapshot }) => ({ x: Number(snapshot["timestamp-ms"]), y: Number(snapshot.summary?.["total-records"]) }))
    .reverse();
}

function Difference({ added, removed }: { added: number; removed: number }): ReactNode {
  return (
    <>
      {added > 0 && <span className="added">+{formatCount(added)}</span>}{" "}
      {removed > 0 && <span className="removed">−{formatCount(removed)}</span>}
    </>
  );
}

const countIn = ({ summary }: Snapshot, key: string): number => Number(summary?.[key] ?? 0);

/** Deletes that a commit replaces, or applies to files that it removes, were counted before. */
function rowsChanged({ snapshot }: Entry): ReactNode {
  const deletes = countIn(snapshot, "added-position-deletes") - countIn(snapshot, "removed-position-deletes");
  if (snapshot.summary?.operation === "replace") return null;
  return (
    <Difference added={countIn(snapshot, "added-records")} removed={countIn(snapshot, "deleted-records") + deletes} />
  );
}

function filesChanged({ snapshot }: Entry): ReactNode {
  const added = countIn(snapshot, "added-data-files") + countIn(snapshot, "added-delete-files");
  return (
    <Difference
      added={added}
      removed={countIn(snapshot, "deleted-data-files") + countIn(snapshot, "removed-delete-files")}
    />
  );
}

const textOf = ({ snapshot, refs }: Entry): string =>
  `${snapshot["snapshot-id"]} ${snapshot.summary?.operation} ${refs.join(" ")}`;

function Timeline({ table, metadata }: { table: Table; metadata: Metadata }): ReactNode {
  const show = useDialog();
  const entries = useMemo(() => timelineOf(metadata), [metadata]);
  const points = useMemo(() => rowsOverTime(entries), [entries]);
  const seen = { table, metadata };

  const refsOf = ({ refs }: Entry): ReactNode =>
    refs.map((name) => {
      const Icon = metadata.refs?.[name]?.type === "tag" ? Tag : GitBranch;
      if (name === "main")
        return (
          <Badge key={name} tone="good">
            <Icon />
            main
          </Badge>
        );
      return (
        <button
          key={name}
          className="badge info"
          title={t("Remove {name}", { name })}
          onClick={() => show(<RemoveRef {...seen} name={name} />)}
        >
          <Icon />
          {name}
        </button>
      );
    });
  const actionsOf = ({ snapshot, refs }: Entry): ReactNode => (
    <>
      <Link
        className="button quiet icon-only"
        title={t("Query this snapshot")}
        href={queryLink(
          table,
          `SELECT *\nFROM ${quoted(table.name)} FOR VERSION AS OF ${snapshot["snapshot-id"]}\nLIMIT 1000`,
        )}
      >
        <Search />
      </Link>
      <Button
        icon={Tag}
        tone="quiet"
        title={t("Add a tag or branch")}
        onClick={() => show(<AddRef {...seen} snapshot={snapshot} />)}
      />
      <Button
        icon={Undo2}
        tone="quiet"
        title={t("Roll back to here")}
        disabled={refs.includes("main")}
        onClick={() => show(<RollBack {...seen} snapshot={snapshot} />)}
      />
    </>
  );
  return (
    <>
      {points.length > 1 && (
        <Card title={t("Rows in data files, on main")}>
          <TimeChart label={t("Rows")} points={points} height={130} inSteps />
        </Card>
      )}
      <SearchableGrid
        label={t("Snapshots")}
        rows={entries}
        textOf={textOf}
        empty={
          <Empty icon={Camera} title={t("No snapshots yet")}>
            {t("Each change to the table's rows makes one.")}
          </Empty>
        }
        columns={[
          {
            header: t("Committed"),
            cell: ({ snapshot, isOnMain }) => (
              <span
                className={isOnMain ? "milestone" : "milestone aside"}
                title={isOnMain ? undefined : t("Not in the history of main")}
              >
                {formatTime(snapshot["timestamp-ms"])}
              </span>
            ),
            width: 215,
          },
          {
            header: t("Snapshot"),
            cell: ({ snapshot }) => (
              <button className="link" onClick={() => show(<SnapshotDetails snapshot={snapshot} />)}>
                <code>{String(snapshot["snapshot-id"])}</code>
              </button>
            ),
            width: 180,
          },
          { header: t("Operation"), cell: ({ snapshot }) => snapshot.summary?.operation, width: 100 },
          { header: t("Tags and branches"), cell: refsOf },
          { header: t("Rows"), cell: rowsChanged, width: 170, align: "end" },
          { header: t("Files"), cell: filesChanged, width: 100, align: "end" },
          { header: t("Actions"), cell: actionsOf, width: 116, align: "end" },
        ]}
      />
    </>
  );
}

export function Snapshots({ table }: { table: Table }): ReactNode {
  return <WithMetadata table={table}>{(metadata) => <Timeline table={table} metadata={metadata} />}</WithMetadata>;
}
