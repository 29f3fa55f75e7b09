import { SQLDialect } from "@codemirror/lang-sql";
import { ensureSyntaxTree, HighlightStyle } from "@codemirror/language";
import type { EditorState } from "@codemirror/state";
import { tags } from "@lezer/highlight";

export const KEYWORDS =
  "add all alter and as asc between by case cast column create cross cube database databases delete desc describe " +
  "distinct drop else end escape except exists explain filter first for from full group grouping having if in inner " +
  "insert intersect interval into is join last lateral left like limit matched merge not nulls of offset on optimize or " +
  "order ordinality outer over partition partitioned recursive rename replace right rollup select set sets show table " +
  "tables then union unnest update using vacuum values version view when where window with";

export const athena = SQLDialect.define({
  keywords: KEYWORDS,
  types:
    "array bigint binary boolean date decimal double float int integer map real row smallint string timestamp tinyint varbinary varchar",
  identifierQuotes: '"`',
});

export const colors = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--code-keyword)" },
  { tag: tags.typeName, color: "var(--accent)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--warning)" },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
]);

export interface Statement {
  from: number;
  text: string;
}

/** Half a statement must never run, so a text that cannot be split in time counts as one. */
export function statementsOf(state: EditorState): Statement[] {
  const nodes = ensureSyntaxTree(state, state.doc.length, 2000)?.topNode.getChildren("Statement");
  return (nodes ?? [{ from: 0, to: state.doc.length }]).map(({ from, to }) => ({
    from,
    text: state.sliceDoc(from, to),
  }));
}

/** The selection, or else the statement that the cursor is in or after. */
export function statementAt(state: EditorState): Statement {
  const { from, to, empty } = state.selection.main;
  if (!empty) return { from, text: state.sliceDoc(from, to) };
  const statements = statementsOf(state);
  return statements.findLast((one) => one.from <= from) ?? statements[0] ?? { from, text: "" };
}

/** Where in the statement an error such as "line 2:8: ..." points. The server counts code points. */
export function placeOfError(text: string, reason: string): { from: number; to: number } | null {
  const [, line, column] = /\bline (\d+):(\d+):/.exec(reason) ?? [];
  if (!line) return null;
  const lines = text.split("\n");
  const start = [...(lines[Number(line) - 1] ?? "")].slice(0, Number(column) - 1).join("");
  const from = Math.min([...lines.slice(0, Number(line) - 1), start].join("\n").length, text.length);
  const word = /^("[^"]*"|'[^']*'|[\p{L}\p{N}_.]+|\S)/u.exec(text.slice(from))?.[0] ?? "";
  return { from, to: from + word.length };
}
