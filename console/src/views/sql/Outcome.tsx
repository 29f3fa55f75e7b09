import { useInfiniteQuery, useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { type ReactNode, useEffect, useMemo } from "react";

import { type Execution, type ResultPage, resultsQuery } from "../../api/athena";
import { countRows, formatBytes, formatDuration } from "../../text/format";
import { t } from "../../text/language";
import { Button } from "../../ui/Button";
import { Badge, Failure, Loading, Notice } from "../../ui/states";
import { useParameter } from "../../ui/useParameter";
import { downloadCsv } from "./csv";
import { ResultChart } from "./ResultChart";
import { ResultGrid } from "./ResultGrid";

const MOST_ROWS = 200_000;
const MOST_CHARACTERS = 100_000_000;

const STATES = {
  QUEUED: ["Queued", "plain"],
  RUNNING: ["Running", "info"],
  SUCCEEDED: ["Succeeded", "good"],
  FAILED: ["Failed", "bad"],
  CANCELLED: ["Cancelled", "warning"],
} as const;

export function StateBadge({ execution }: { execution: Execution }): ReactNode {
  const [phrase, tone] = STATES[execution.Status.State];
  return <Badge tone={tone}>{t(phrase)}</Badge>;
}

function Summary({
  execution,
  rows,
  children,
}: {
  execution: Execution;
  rows?: string;
  children?: ReactNode;
}): ReactNode {
  const { TotalExecutionTimeInMillis: ms, DataScannedInBytes: bytes } = execution.Statistics;
  return (
    <div className="row summary">
      <StateBadge execution={execution} />
      <span className="muted">
        {[rows, formatDuration(ms), bytes && t("{bytes} scanned", { bytes: formatBytes(bytes) })]
          .filter(Boolean)
          .join(" · ")}
      </span>
      <div className="actions">{children}</div>
    </div>
  );
}

function isFull(pages: ResultPage[]): boolean {
  const sum = (of: (page: ResultPage) => number): number => pages.reduce((total, page) => total + of(page), 0);
  return sum((page) => page.rows.length) >= MOST_ROWS || sum((page) => page.characters) >= MOST_CHARACTERS;
}

/** The first page is shown at once, and the others follow. */
function Results({ region, execution }: { region: string; execution: Execution }): ReactNode {
  const { data, error, hasNextPage, isFetching, fetchNextPage } = useInfiniteQuery(resultsQuery(region, execution));
  const [shown, setShown] = useParameter("show");
  const download = useMutation({ mutationFn: () => downloadCsv(region, execution) });
  const rows = useMemo(
    () => ([] as ResultPage["rows"]).concat(...(data?.pages.map((page) => page.rows) ?? [])),
    [data],
  );
  const isCut = hasNextPage && data !== undefined && isFull(data.pages);
  const wantsMore = hasNextPage && !isCut && !isFetching && !error;
  useEffect(() => void (wantsMore && fetchNextPage()), [wantsMore, fetchNextPage, data]);

  const first = data?.pages[0];
  if (!first) return error ? <Failure error={error} retry={fetchNextPage} /> : <Loading />;
  const { columns, changedRows } = first;
  if (changedRows !== undefined || columns.length === 0) {
    return (
      <>
        <Summary execution={execution} />
        <Notice tone="good">
          {changedRows === undefined ? t("Done") : t("Changed {rows}.", { rows: countRows(changedRows) })}
        </Notice>
      </>
    );
  }
  return (
    <>
      <Summary
        execution={execution}
        rows={hasNextPage ? t("More than {rows}", { rows: countRows(rows.length) }) : countRows(rows.length)}
      >
        <div className="segments">
          <button aria-pressed={shown !== "chart"} onClick={() => setShown("")}>
            {t("Rows")}
          </button>
          <button aria-pressed={shown === "chart"} onClick={() => setShown("chart")}>
            {t("Chart")}
          </button>
        </div>
        <Button icon={Download} busy={download.isPending} onClick={() => download.mutate()}>
          {t("Download CSV")}
        </Button>
      </Summary>
      <Failure error={error} retry={fetchNextPage} />
      <Failure error={download.error} />
      {isCut && <Notice tone="info">{t("The grid is full. The CSV file has all rows.")}</Notice>}
      {shown === "chart" ? <ResultChart columns={columns} rows={rows} /> : <ResultGrid columns={columns} rows={rows} />}
    </>
  );
}

export function Outcome({ region, execution }: { region: string; execution: Execution }): ReactNode {
  const { State, StateChangeReason } = execution.Status;
  if (State === "SUCCEEDED") return <Results key={execution.QueryExecutionId} region={region} execution={execution} />;
  return (
    <>
      <Summary execution={execution} />
      {StateChangeReason ? (
        <Notice tone={State === "FAILED" ? "bad" : "info"}>{StateChangeReason}</Notice>
      ) : (
        <progress aria-label={t("Running")} />
      )}
    </>
  );
}
