import { useMutation, useQueryClient } from "@tanstack/react-query";
import { X } from "lucide-react";
import { createContext, Fragment, type ReactNode, useCallback, useContext, useEffect, useId, useState } from "react";

import { t } from "../text/language";
import { Button } from "./Button";
import { Input, valueOf } from "./fields";
import { Failure } from "./states";

const ShowDialog = createContext<(dialog: ReactNode) => void>(() => {});

/** Returns a function that shows a dialog in place of any other. What it shows stays as the user first saw it. */
export const useDialog = (): ((dialog: ReactNode) => void) => useContext(ShowDialog);

/** Dialogs live here, because a row that opened one may scroll away or be refreshed. */
export function DialogHost({ children }: { children: ReactNode }): ReactNode {
  const [shown, setShown] = useState<{ turn: number; dialog?: ReactNode }>({ turn: 0 });
  const show = useCallback((dialog: ReactNode) => setShown(({ turn }) => ({ turn: turn + 1, dialog })), []);
  return (
    <ShowDialog value={show}>
      {children}
      <Fragment key={shown.turn}>{shown.dialog}</Fragment>
    </ShowDialog>
  );
}

interface DialogProps {
  title: string;
  wide?: boolean;
  /** While so, it cannot be dismissed. */
  busy?: boolean;
  children: ReactNode | ((close: () => void) => ReactNode);
}

export function Dialog({ title, wide, busy, children }: DialogProps): ReactNode {
  const [element, setElement] = useState<HTMLDialogElement | null>(null);
  const show = useDialog();
  const id = useId();
  useEffect(() => element?.showModal(), [element]);
  const close = (): void => element?.close();
  return (
    <dialog
      ref={setElement}
      className={wide ? "wide" : undefined}
      aria-labelledby={id}
      onClose={() => show(null)}
      onCancel={(event) => busy && event.preventDefault()}
    >
      <h2 id={id}>{title}</h2>
      {typeof children === "function" ? children(close) : children}
      <Button icon={X} tone="quiet" title={t("Close")} disabled={busy} onClick={close} />
    </dialog>
  );
}

interface FormProps {
  title: string;
  /** The label of the button that does it. */
  verb: string;
  act: (form: FormData) => Promise<unknown>;
  danger?: boolean;
  /** A name that must be typed first. */
  confirm?: string;
  wide?: boolean;
  children?: ReactNode;
}

/** A failure is shown in the dialog, which keeps what was typed. After a success, all that is shown is read again. */
export function FormDialog({ title, verb, act, danger, confirm, wide, children }: FormProps): ReactNode {
  const queries = useQueryClient();
  const change = useMutation({ mutationFn: act, onSettled: () => void queries.invalidateQueries() });
  const [isConfirmed, setConfirmed] = useState(confirm === undefined);
  return (
    <Dialog title={title} wide={wide} busy={change.isPending}>
      {(close) => (
        <form
          onChange={(event) => setConfirmed(valueOf(new FormData(event.currentTarget), "confirm") === (confirm ?? ""))}
          onSubmit={(event) => {
            event.preventDefault();
            if (!change.isPending) change.mutate(new FormData(event.currentTarget), { onSuccess: close });
          }}
        >
          {children}
          {confirm && <Input name="confirm" label={t("Type {name} to confirm", { name: confirm })} />}
          <Failure error={change.error} />
          <footer className="actions">
            <Button disabled={change.isPending} onClick={close}>
              {t("Cancel")}
            </Button>
            <Button type="submit" tone={danger ? "danger" : "primary"} busy={change.isPending} disabled={!isConfirmed}>
              {verb}
            </Button>
          </footer>
        </form>
      )}
    </Dialog>
  );
}
