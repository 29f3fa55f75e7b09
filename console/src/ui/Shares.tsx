import type { ReactNode } from "react";

import { formatShare } from "../text/format";

export interface Share {
  label: string;
  amount: number;
  text: string;
  color: "main" | "second" | "third" | "alarm";
}

/** Parts of a whole as one bar, with a legend that says the same in words. */
export function Shares({ shares }: { shares: Share[] }): ReactNode {
  const total = shares.reduce((sum, share) => sum + share.amount, 0) || 1;
  return (
    <div className="shares">
      <div className="bar" aria-hidden>
        {shares.map(
          ({ label, amount, color }) =>
            amount > 0 && <span key={label} className={color} style={{ flexGrow: (100 * amount) / total }} />,
        )}
      </div>
      <ul>
        {shares.map(({ label, amount, text, color }) => (
          <li key={label}>
            <span className={`swatch ${color}`} />
            <span>{label}</span>
            <span className="muted">{text}</span>
            <strong>{formatShare(amount / total)}</strong>
          </li>
        ))}
      </ul>
    </div>
  );
}
