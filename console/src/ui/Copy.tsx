import { Check, Copy } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";

import { t } from "../text/language";
import { Button } from "./Button";

export function Copyable({ text, block }: { text: string; block?: boolean }): ReactNode {
  const code = useRef<HTMLElement>(null);
  const [isCopied, setCopied] = useState(false);
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      // Browsers withhold that interface on plain HTTP.
      if (code.current) getSelection()?.selectAllChildren(code.current);
      if (!document.execCommand("copy")) return;
    }
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  };
  return (
    <span className={block ? "copyable block" : "copyable"}>
      <code ref={code} tabIndex={block ? 0 : undefined}>
        {text}
      </code>
      <Button
        icon={isCopied ? Check : Copy}
        tone="quiet"
        title={isCopied ? t("Copied") : t("Copy")}
        onClick={() => void copy()}
      />
    </span>
  );
}
