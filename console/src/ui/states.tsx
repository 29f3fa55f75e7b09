import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, CircleCheck, Info, LoaderCircle, type LucideIcon, RotateCw, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

import { t } from "../text/language";
import { Button } from "./Button";

export type Tone = "good" | "bad" | "warning" | "info" | "plain";

export function Badge({ tone = "plain", children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return <span className={`badge ${tone}`}>{children}</span>;
}

const ICONS = { good: CircleCheck, bad: CircleAlert, warning: TriangleAlert, info: Info, plain: Info };

export function Notice({ tone, children, action }: { tone: Tone; children: ReactNode; action?: ReactNode }): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div className={`notice ${tone}`} role={tone === "bad" ? "alert" : "status"}>
      <Icon />
      <div>{children}</div>
      {action}
    </div>
  );
}

export function Failure({ error, retry }: { error: Error | null; retry?: () => unknown }): ReactNode {
  if (!error) return null;
  const action = retry && (
    <Button icon={RotateCw} onClick={() => retry()}>
      {t("Try again")}
    </Button>
  );
  return (
    <Notice tone="bad" action={action}>
      {error.message}
    </Notice>
  );
}

export function Loading(): ReactNode {
  return (
    <div className="loading" role="status">
      <LoaderCircle className="spin" />
      {t("Loading…")}
    </div>
  );
}

export function Empty({
  icon: Icon,
  title,
  children,
}: {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="empty">
      <Icon />
      <strong>{title}</strong>
      {children && <p>{children}</p>}
    </div>
  );
}

/** After a failed refresh, the old data stays beneath the error. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}): ReactNode {
  return (
    <>
      {query.isPending && <Loading />}
      <Failure error={query.error} retry={query.refetch} />
      {query.data !== undefined && children(query.data)}
    </>
  );
}
