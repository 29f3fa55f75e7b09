import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, useRef } from "react";

export interface Column<Row> {
  header: ReactNode;
  cell: (row: Row, index: number) => ReactNode;
  /** In pixels. Columns without one share the rest. */
  width?: number;
  align?: "end";
}

interface Props<Row> {
  label: string;
  rows: readonly Row[];
  columns: Column<Row>[];
  dense?: boolean;
}

const LEAST_FLEXIBLE_WIDTH = 160;

/** A table that draws only the rows in sight. */
export function Grid<Row>({ label, rows, columns, dense }: Props<Row>): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const height = dense ? 30 : 40;
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => height,
    overscan: 12,
  });
  const shown = virtualizer.getVirtualItems();
  const minWidth = columns.reduce((sum, column) => sum + (column.width ?? LEAST_FLEXIBLE_WIDTH), 0);
  return (
    <div ref={scroller} className={dense ? "grid dense" : "grid"} tabIndex={0} role="group" aria-label={label}>
      <table style={{ minWidth }} aria-label={label} aria-rowcount={rows.length + 1}>
        <thead>
          <tr aria-rowindex={1}>
            {columns.map(({ header, width, align }, place) => (
              <th key={place} className={align} style={{ width }}>
                {header}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          <tr aria-hidden style={{ height: shown[0]?.start ?? 0 }} />
          {shown.map(({ index }) => (
            <tr key={index} aria-rowindex={index + 2} style={{ height }}>
              {columns.map(({ cell, align }, place) => {
                const content = cell(rows[index] as Row, index);
                return (
                  <td key={place} className={align} title={typeof content === "string" ? content : undefined}>
                    {content}
                  </td>
                );
              })}
            </tr>
          ))}
          <tr aria-hidden style={{ height: virtualizer.getTotalSize() - (shown.at(-1)?.end ?? 0) }} />
        </tbody>
      </table>
    </div>
  );
}
