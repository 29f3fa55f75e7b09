import { useMutation, useQuery } from "@tanstack/react-query";
import { History, Play } from "lucide-react";
import { type ReactNode, useEffect } from "react";

import { requestQuery, type Run, runNow, runsQuery } from "../../api/maintenance";
import type { Table } from "../../api/names";
import { queries } from "../../state";
import { countFiles, countRows, countSnapshots, formatBytes, formatDuration, formatTime } from "../../text/format";
import { type Phrase, t } from "../../text/language";
import { Button } from "../../ui/Button";
import { Grid } from "../../ui/Grid";
import { Card } from "../../ui/layout";
import { Empty, Failure, Loaded, Notice } from "../../ui/states";
import { useParameter } from "../../ui/useParameter";
import { AllJobSettings } from "./JobSettings";

const STEPS: Record<Run["step"], Phrase> = {
  "record-expiration": "Record expiration",
  compaction: "Compaction",
  "snapshot-expiry": "Snapshot expiry",
  "metadata-removal": "Metadata removal",
  "file-removal": "File removal",
  tiering: "Tiering",
  purge: "Purge",
};

function remarkOn({ failure, snapshots_removed: snapshots, rows_removed: rows, note }: Run): string {
  const removed = [snapshots > 0 && countSnapshots(snapshots), rows > 0 && countRows(rows)].filter(Boolean).join(", ");
  return failure ?? [removed && t("Removed {what}", { what: removed }), note].filter(Boolean).join(" · ");
}

/** The bar compares the files on one side of a run with those on the other. */
function Side({ run, side }: { run: Run; side: "before" | "after" }): ReactNode {
  const most = Math.max(run.files_before, run.files_after);
  if (most === 0) return null;
  const files = run[`files_${side}`];
  return (
    <span className="measure">
      <span className="bar" aria-hidden>
        <span className={side === "before" ? "third" : "main"} style={{ width: `${(100 * files) / most}%` }} />
      </span>
      {countFiles(files)} <span className="muted">{formatBytes(run[`bytes_${side}`])}</span>
    </span>
  );
}

function Runs({ runs }: { runs: Run[] }): ReactNode {
  if (runs.length === 0) return <Empty icon={History} title={t("No run has changed anything yet")} />;
  return (
    <Grid
      label={t("Runs")}
      rows={runs.toSorted((a, b) => b.started_at_ms - a.started_at_ms)}
      columns={[
        { header: t("Started"), cell: (run) => formatTime(run.started_at_ms), width: 190 },
        { header: t("Step"), cell: (run) => t(STEPS[run.step]), width: 170 },
        { header: t("Before"), cell: (run) => <Side run={run} side="before" />, width: 230 },
        { header: t("After"), cell: (run) => <Side run={run} side="after" />, width: 230 },
        {
          header: t("Took"),
          cell: (run) => formatDuration(run.ended_at_ms - run.started_at_ms),
          width: 90,
          align: "end",
        },
        {
          header: t("Remarks"),
          cell: (run) => (
            <span className={run.failure && "removed"} title={remarkOn(run)}>
              {remarkOn(run)}
            </span>
          ),
        },
      ]}
    />
  );
}

function Progress({ table, id }: { table: Table; id: string }): ReactNode {
  const query = useQuery(requestQuery(table, id));
  const hasEnded = query.data?.ended;
  useEffect(() => void (hasEnded && queries.invalidateQueries(runsQuery(table))), [hasEnded, table]);
  return (
    <Loaded query={query}>
      {({ ended, progress, runs }) => {
        const failed = runs.find((run) => run.failure);
        if (failed) return <Notice tone="bad">{`${t(STEPS[failed.step])}: ${failed.failure}`}</Notice>;
        const didWork = runs.some((run) => run.files_before + run.files_after + run.snapshots_removed > 0);
        if (ended)
          return (
            <Notice tone="good">
              {didWork ? t("Maintenance has finished.") : t("Maintenance has finished. There was nothing to do.")}
            </Notice>
          );
        const [, step, done, total] = /^(.+): (\d+) of (\d+)/.exec(progress) ?? [];
        return (
          <label className="field">
            {step ? `${t(STEPS[step as Run["step"]])}: ${done} / ${total}` : t("Waiting for its turn…")}
            <progress value={done} max={total} />
          </label>
        );
      }}
    </Loaded>
  );
}

export function Maintenance({ table }: { table: Table }): ReactNode {
  const [request, setRequest] = useParameter("request");
  const asking = useMutation({ mutationFn: () => runNow(table) });
  const run = (
    <Button
      icon={Play}
      tone="primary"
      busy={asking.isPending}
      onClick={() => asking.mutate(undefined, { onSuccess: setRequest })}
    >
      {t("Run now")}
    </Button>
  );
  return (
    <>
      <AllJobSettings table={table} />
      <Card title={t("Runs")} hint={t("The last 200 that changed something or failed.")} actions={run}>
        <Failure error={asking.error} />
        {request && <Progress table={table} id={request} />}
        <Loaded query={useQuery(runsQuery(table))}>{(runs) => <Runs runs={runs} />}</Loaded>
      </Card>
    </>
  );
}
