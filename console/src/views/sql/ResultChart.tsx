import { ChartColumn } from "lucide-react";
import type { ReactNode } from "react";

import { isNumeric, type ResultColumn, type Row } from "../../api/athena";
import { formatCount } from "../../text/format";
import { t } from "../../text/language";
import { CategoryChart } from "../../ui/charts";
import { type Choice, Select } from "../../ui/fields";
import { Empty } from "../../ui/states";
import { useParameter } from "../../ui/useParameter";

const MOST_POINTS = 1000;

export function ResultChart({ columns, rows }: { columns: ResultColumn[]; rows: Row[] }): ReactNode {
  const [askedX, setX] = useParameter("x");
  const [askedY, setY] = useParameter("y");
  const [kind, setKind] = useParameter("kind");
  const choiceOf = (column: ResultColumn): Choice => [String(columns.indexOf(column)), column.Name];
  const y = askedY && columns[Number(askedY)] ? Number(askedY) : columns.findLastIndex(isNumeric);
  const x = Number(askedX);
  const measure = columns[y];
  if (!measure) return <Empty icon={ChartColumn} title={t("A chart needs a column of numbers")} />;
  const points = rows.slice(0, MOST_POINTS).map((row) => {
    const value = Number(row[y] ?? NaN);
    return { x: row[x] ?? "NULL", y: Number.isFinite(value) ? value : null };
  });
  return (
    <div className="card">
      <div className="row inline-fields">
        <Select label="X" choices={columns.map(choiceOf)} value={x} onChange={(event) => setX(event.target.value)} />
        <Select
          label="Y"
          choices={columns.filter(isNumeric).map(choiceOf)}
          value={y}
          onChange={(event) => setY(event.target.value)}
        />
        <Select
          label={t("Type")}
          choices={[
            ["", t("Bars")],
            ["line", t("Line")],
          ]}
          value={kind}
          onChange={(event) => setKind(event.target.value)}
        />
        {rows.length > MOST_POINTS && (
          <span className="muted">{t("Only the first {n} rows are drawn.", { n: formatCount(MOST_POINTS) })}</span>
        )}
      </div>
      <CategoryChart label={measure.Name} points={points} height={300} asLine={kind === "line"} />
    </div>
  );
}
