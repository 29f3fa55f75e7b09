import { useMutation, useQuery } from "@tanstack/react-query";
import { Play, Square, SquareTerminal } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useRef } from "react";
import { useLocation } from "wouter";

import { executionQuery, isUnderWay, type Scope, start, stop } from "../../api/athena";
import { queries } from "../../state";
import { t } from "../../text/language";
import { Button } from "../../ui/Button";
import { Empty, Failure, Loaded } from "../../ui/states";
import { useParameter } from "../../ui/useParameter";
import { sqlLink } from "../links";
import { Editor, type EditorHandle } from "./Editor";
import { Outcome } from "./Outcome";

/** The editor, and beneath it the execution that the URL names. */
export function Workbench({ scope, id = "", pickers }: { scope: Scope; id?: string; pickers: ReactNode }): ReactNode {
  const [, navigate] = useLocation();
  const editor = useRef<EditorHandle>(null);
  const query = useQuery({ ...executionQuery(scope.region, id), enabled: id !== "" });
  const starting = useMutation({ mutationFn: (statement: string) => start(scope, statement) });
  const stopping = useMutation({ mutationFn: () => stop(scope.region, id) });
  const execution = query.data;
  const isRunning = execution !== undefined && isUnderWay(execution);
  const isBusy = starting.isPending || query.isLoading || isRunning;

  // A link only fills the editor. Nothing runs until the user asks.
  const [linked, setLinked] = useParameter("sql");
  const forgetLinked = useEffectEvent(() => setLinked(""));
  useEffect(() => {
    if (!linked) return;
    editor.current?.offer(linked);
    forgetLinked();
  }, [linked]);

  const foreign = starting.data === id ? undefined : execution?.Query;
  useEffect(() => void (foreign && editor.current?.offer(foreign)), [foreign]);
  useEffect(() => {
    if (execution?.Status.State === "FAILED")
      editor.current?.markError(execution.Query, execution.Status.StateChangeReason ?? "");
    // It may have changed what the pickers and completions offer.
    if (execution?.Status.State === "SUCCEEDED" && execution.SubstatementType !== "SELECT") {
      void queries.invalidateQueries({ predicate: ({ queryKey }) => queryKey[0] !== "execution" });
    }
  }, [execution]);

  const run = (): void => {
    const statement = isBusy ? "" : editor.current?.statement();
    if (statement?.trim()) starting.mutate(statement, { onSuccess: (started) => navigate(sqlLink(scope, started)) });
  };
  return (
    <>
      <div className="workbench">
        <div className="row inline-fields">
          {pickers}
          <div className="actions">
            {isRunning && (
              <Button icon={Square} busy={stopping.isPending} onClick={() => stopping.mutate()}>
                {t("Cancel")}
              </Button>
            )}
            <Button icon={Play} tone="primary" busy={isBusy} onClick={run}>
              {t("Run")}
            </Button>
          </div>
        </div>
        <Editor ref={editor} scope={scope} onRun={run} />
      </div>
      <Failure error={starting.error ?? stopping.error} />
      {id ? (
        !starting.error && (
          <Loaded query={query}>{(found) => <Outcome region={scope.region} execution={found} />}</Loaded>
        )
      ) : (
        <Empty icon={SquareTerminal} title={t("Results appear here")}>
          {t("Ctrl+Enter runs the selection, or the statement at the cursor. Ctrl+Space completes names.")}
        </Empty>
      )}
    </>
  );
}
