import type { ReactNode } from "react";
import { Area, Bar, CartesianGrid, ComposedChart, Tooltip, XAxis, YAxis } from "recharts";

import { formatCompact, formatCount, formatTick, formatTime } from "../text/format";

const AXIS = { tickLine: false, tickMargin: 6, axisLine: false, tick: { fill: "var(--muted)", fontSize: 12 } };
const SERIES = { dataKey: "y", fill: "var(--chart-main)", isAnimationActive: false };
const LINE = { ...SERIES, stroke: "var(--chart-main)", strokeWidth: 2, fillOpacity: 0.1 };
const MOST_DOTS = 40;

interface Props<X> {
  label: string;
  points: { x: X; y: number | null }[];
  height?: number;
  format?: (y: number) => string;
}

function Frame<X>({
  label,
  points,
  height = 200,
  format,
  nameOf,
  children,
}: Props<X> & { nameOf: (x: X) => string; children: ReactNode }): ReactNode {
  const areWhole = points.every(({ y }) => Number.isInteger(y ?? 0));
  return (
    <figure className="chart" aria-label={label}>
      <ComposedChart responsive data={points} width="100%" height={height} margin={{ top: 8, right: 24 }}>
        <CartesianGrid vertical={false} stroke="var(--border)" />
        <YAxis
          {...AXIS}
          width={60}
          allowDecimals={!areWhole}
          tickFormatter={(y: number) => (format ?? formatCompact)(y)}
        />
        <Tooltip
          isAnimationActive={false}
          cursor={{ stroke: "var(--border-strong)" }}
          labelFormatter={(x) => nameOf(x as X)}
          formatter={(y) => [(format ?? formatCount)(Number(y)), label]}
        />
        {children}
      </ComposedChart>
    </figure>
  );
}

export function CategoryChart({ asLine, ...props }: Props<string> & { asLine?: boolean }): ReactNode {
  return (
    <Frame {...props} nameOf={String}>
      <XAxis
        {...AXIS}
        dataKey="x"
        minTickGap={12}
        tickFormatter={(x: string) => (x.length > 24 ? `${x.slice(0, 23)}…` : x)}
      />
      {asLine ? (
        <Area {...LINE} dot={props.points.length <= MOST_DOTS} />
      ) : (
        <Bar {...SERIES} radius={[3, 3, 0, 0]} maxBarSize={56} />
      )}
    </Frame>
  );
}

/** `x` is in milliseconds since 1970, and rises. */
export function TimeChart({ inSteps, ...props }: Props<number> & { inSteps?: boolean }): ReactNode {
  const [first, last] = [props.points[0]?.x ?? 0, props.points.at(-1)?.x ?? 0];
  const ticks = [...new Set([0, 1, 2, 3, 4].map((part) => Math.round(first + ((last - first) * part) / 4)))];
  return (
    <Frame {...props} nameOf={formatTime}>
      <XAxis
        {...AXIS}
        dataKey="x"
        type="number"
        domain={[first, last]}
        ticks={ticks}
        interval="preserveStartEnd"
        tickFormatter={(at: number) => formatTick(at, last - first)}
      />
      <Area
        {...LINE}
        type={inSteps ? "stepAfter" : "linear"}
        dot={props.points.length <= MOST_DOTS && { r: 2.5, fillOpacity: 1 }}
      />
    </Frame>
  );
}
