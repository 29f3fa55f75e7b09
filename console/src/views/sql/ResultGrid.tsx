import { Rows3 } from "lucide-react";
import { type ReactNode, useMemo } from "react";

import { isNumeric, type ResultColumn, type Row } from "../../api/athena";
import { t } from "../../text/language";
import { Dialog, useDialog } from "../../ui/dialogs";
import { Copyable } from "../../ui/Copy";
import { type Column, Grid } from "../../ui/Grid";
import { Empty } from "../../ui/states";

const SAMPLED_ROWS = 200;
const CHARACTER_PIXELS = 7.8;
const MOST_CHARACTERS = 64;

/** In characters, of which a wide one counts twice. */
const widthOf = (text: string): number => text.slice(0, MOST_CHARACTERS).replace(/[\u2e80-\uffff]/g, "..").length;

export function ResultGrid({ columns, rows }: { columns: ResultColumn[]; rows: Row[] }): ReactNode {
  const show = useDialog();
  const shown = useMemo(() => {
    // The last rows too, since sorted values grow.
    const sample = [...rows.slice(0, SAMPLED_ROWS), ...rows.slice(-SAMPLED_ROWS)];
    const described = columns.map((column, place): Column<Row> => {
      const widest = Math.max(
        widthOf(column.Name),
        column.Type.length * 0.8,
        ...sample.map((row) => widthOf(row[place] ?? "NULL")),
      );
      const characters = Math.min(widest, MOST_CHARACTERS);
      const cell = (row: Row): ReactNode => {
        const value = row[place] ?? null;
        if (value === null) return <span className="null">NULL</span>;
        if (value.length <= characters && !value.includes("\n")) return value;
        const whole = (
          <Dialog title={column.Name} wide>
            <Copyable block text={value} />
          </Dialog>
        );
        return (
          <button className="link plain" onClick={() => show(whole)}>
            {value.slice(0, MOST_CHARACTERS * 2)}
          </button>
        );
      };
      const header = (
        <>
          {column.Name} <small>{column.Type}</small>
        </>
      );
      return {
        header,
        cell,
        width: Math.ceil(characters * CHARACTER_PIXELS) + 28,
        align: isNumeric(column) ? "end" : undefined,
      };
    });
    const number: Column<Row> = {
      header: "#",
      cell: (_, index) => <span className="muted">{index + 1}</span>,
      width: 76,
      align: "end",
    };
    return [number, ...described, { header: "", cell: () => null }];
  }, [columns, rows, show]);
  if (rows.length === 0) return <Empty icon={Rows3} title={t("No rows")} />;
  return <Grid label={t("Results")} rows={rows} columns={shown} dense />;
}
