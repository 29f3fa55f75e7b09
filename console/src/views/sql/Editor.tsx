import { acceptCompletion, autocompletion, closeBrackets, closeCompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { keywordCompletionSource } from "@codemirror/lang-sql";
import { bracketMatching, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { Prec } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { type ReactNode, type Ref, useEffect, useEffectEvent, useImperativeHandle, useRef } from "react";

import type { Scope } from "../../api/athena";
import { useSession } from "../../state";
import { t } from "../../text/language";
import { namesSource } from "./completion";
import { athena, colors, placeOfError, statementAt, statementsOf } from "./dialect";

export interface EditorHandle {
  /** The selection, or the statement at the cursor. */
  statement(): string;
  /** Goes to the statement if the text has it, and otherwise adds it at the end, so that no draft is lost. */
  offer(statement: string): void;
  /** Does nothing if the statement has been edited since. */
  markError(statement: string, reason: string): void;
}

const withoutEnd = (statement: string): string => statement.replace(/[;\s]+$/, "").trim();

export function Editor({ ref, scope, onRun }: { ref: Ref<EditorHandle>; scope: Scope; onRun: () => void }): ReactNode {
  const { account, arn } = useSession();
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const run = useEffectEvent(onRun);
  const currentScope = useEffectEvent(() => scope);

  useEffect(() => {
    const draft = `firn.draft ${arn}`;
    const doc = sessionStorage.getItem(draft) ?? "";
    const editor = new EditorView({
      parent: parent.current ?? undefined,
      doc,
      selection: { anchor: doc.length },
      extensions: [
        EditorView.cspNonce.of(document.querySelector<HTMLMetaElement>("meta[property=csp-nonce]")?.nonce ?? ""),
        EditorView.contentAttributes.of({ "aria-label": t("SQL editor") }),
        // Tab leaves the editor, unless a completion is on offer.
        Prec.highest(
          keymap.of([
            { key: "Mod-Enter", run: (editor) => (closeCompletion(editor), run(), true) },
            { key: "Tab", run: acceptCompletion },
          ]),
        ),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        [lineNumbers(), history(), bracketMatching(), closeBrackets(), placeholder("SELECT …")],
        [athena, syntaxHighlighting(colors)],
        autocompletion({
          override: [namesSource(account, () => currentScope()), keywordCompletionSource(athena, true)],
          icons: false,
        }),
        EditorView.updateListener.of(
          ({ docChanged, state }) => docChanged && sessionStorage.setItem(draft, state.doc.toString()),
        ),
      ],
    });
    view.current = editor;
    editor.focus();
    return () => editor.destroy();
  }, [account, arn]);

  useImperativeHandle(ref, () => {
    const find = (editor: EditorView, text: string): number => {
      const present = statementAt(editor.state);
      return present.text === text ? present.from : editor.state.doc.toString().indexOf(text);
    };
    return {
      statement: () => {
        const editor = view.current;
        editor?.dispatch(setDiagnostics(editor.state, []));
        return editor ? statementAt(editor.state).text : "";
      },
      offer: (text) => {
        const editor = view.current;
        if (!editor || statementAt(editor.state).text === text) return;
        const known = statementsOf(editor.state).find((one) => withoutEnd(one.text) === withoutEnd(text));
        if (known) return editor.dispatch({ selection: { anchor: known.from }, scrollIntoView: true });
        const last = statementsOf(editor.state).at(-1);
        const end = editor.state.doc.length;
        const closing = last && !last.text.endsWith(";") ? [{ from: last.from + last.text.length, insert: ";" }] : [];
        const changes = editor.state.changes([...closing, { from: end, insert: (end > 0 ? "\n\n" : "") + text }]);
        editor.dispatch({ changes, selection: { anchor: changes.newLength }, scrollIntoView: true });
      },
      markError: (text, message) => {
        const editor = view.current;
        const start = editor ? find(editor, text) : -1;
        const place = placeOfError(text, message);
        if (!editor || start < 0 || !place) return;
        editor.dispatch(
          setDiagnostics(editor.state, [
            { from: start + place.from, to: start + place.to, severity: "error", message },
          ]),
        );
      },
    };
  }, []);
  return <div ref={parent} className="editor" />;
}
