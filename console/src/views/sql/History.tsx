import { useInfiniteQuery } from "@tanstack/react-query";
import { History as HistoryIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";

import { DEFAULT_CATALOG, type Execution, historyQuery, type Scope } from "../../api/athena";
import { formatBytes, formatDuration, formatTime } from "../../text/format";
import { t } from "../../text/language";
import { Button } from "../../ui/Button";
import { SearchableGrid } from "../../ui/SearchableGrid";
import { Empty, Failure, Loading } from "../../ui/states";
import { sqlLink } from "../links";
import { StateBadge } from "./Outcome";

const SHOWN_CHARACTERS = 300;

export function History({ scope }: { scope: Scope }): ReactNode {
  const query = useInfiniteQuery(historyQuery(scope.region, scope.workgroup));
  const linkTo = ({
    QueryExecutionId,
    Query,
    QueryExecutionContext: { Catalog = DEFAULT_CATALOG, Database = "" },
  }: Execution): ReactNode => (
    <Link href={sqlLink({ ...scope, catalog: Catalog, database: Database }, QueryExecutionId)}>
      <code>{Query.slice(0, SHOWN_CHARACTERS)}</code>
    </Link>
  );
  return (
    <>
      {query.isPending && <Loading />}
      <Failure error={query.error} retry={query.refetch} />
      {query.data && (
        <SearchableGrid
          label={t("History")}
          rows={query.data.pages.flatMap((page) => page.executions)}
          textOf={(execution) => execution.Query}
          empty={<Empty icon={HistoryIcon} title={t("No queries yet")} />}
          columns={[
            { header: t("Started"), cell: ({ Status }) => formatTime(Status.SubmissionDateTime * 1000), width: 190 },
            { header: t("Status"), cell: (execution) => <StateBadge execution={execution} />, width: 120 },
            { header: t("Statement"), cell: linkTo },
            {
              header: t("Took"),
              cell: ({ Statistics }) => formatDuration(Statistics.TotalExecutionTimeInMillis),
              width: 100,
              align: "end",
            },
            {
              header: t("Scanned"),
              cell: ({ Statistics }) => formatBytes(Statistics.DataScannedInBytes ?? 0),
              width: 110,
              align: "end",
            },
          ]}
        />
      )}
      {query.hasNextPage && (
        <div>
          <Button busy={query.isFetchingNextPage} onClick={() => void query.fetchNextPage()}>
            {t("Show older ones")}
          </Button>
        </div>
      )}
    </>
  );
}
