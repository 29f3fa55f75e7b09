import { FileUp } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";

import { t } from "../../text/language";
import { Dialog, useDialog } from "../../ui/dialogs";
import { type Place, UploadDialog } from "./UploadDialog";

/** Takes a file that is dropped anywhere on the page. */
export function DropTarget({ place }: { place: Place }): ReactNode {
  const show = useDialog();
  const [isOver, setOver] = useState(false);
  const onDrag = useEffectEvent((event: DragEvent) => {
    const isForInput = event.target instanceof HTMLInputElement && event.target.type === "file";
    if (!event.dataTransfer?.types.includes("Files") || isForInput) return;
    event.preventDefault(); // Or the browser would open the file in this tab.
    const isBusy = document.querySelector("dialog[open]") !== null;
    setOver(event.type === "dragover" && !isBusy);
    if (event.type !== "drop" || isBusy) return;
    const [file, ...others] = event.dataTransfer.files;
    if (others.length === 0) return show(<UploadDialog place={place} dropped={file} />);
    show(
      <Dialog title={t("One file at a time")}>
        <p>{t("To make one table of several files, use “firn load”.")}</p>
      </Dialog>,
    );
  });
  useEffect(() => {
    const ended = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const)
      addEventListener(type, (event) => onDrag(event), { signal: ended.signal });
    return () => ended.abort();
  }, []);
  if (!isOver) return null;
  return (
    <div className="drop-target">
      <FileUp />
      {t("Drop the file to make a table")}
    </div>
  );
}
