import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

interface Props extends ComponentProps<"button"> {
  icon?: LucideIcon;
  tone?: "primary" | "danger" | "quiet";
  busy?: boolean;
}

/** Without children, it needs a `title`. While busy it keeps the focus, and ignores presses. */
export function Button({ icon, tone, busy, children, onClick, ...rest }: Props): ReactNode {
  const Icon = busy ? LoaderCircle : icon;
  return (
    <button
      type="button"
      className={`button ${tone ?? ""} ${children ? "" : "icon-only"}`}
      aria-label={children ? undefined : rest.title}
      aria-disabled={busy}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      {...rest}
    >
      {Icon && <Icon className={busy ? "spin" : undefined} />}
      {children}
    </button>
  );
}
