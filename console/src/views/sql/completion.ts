import { type Completion, type CompletionSource, ifNotIn } from "@codemirror/autocomplete";

import {
  BUCKET_CATALOG,
  columnsQuery,
  COMPLETION_STALE_MS,
  databasesQuery,
  quoted,
  type Scope,
  tableNamesQuery,
} from "../../api/athena";
import { tablesQuery } from "../../api/catalog";
import { queries } from "../../state";
import { KEYWORDS, statementAt } from "./dialect";

const NAME = String.raw`"[^"]+"|[\p{L}\p{N}_]+`;
const TABLE_USE = new RegExp(
  String.raw`\b(?:from|join|into|update|table|using|describe)\s+(?:(${NAME})\.)?(${NAME})(?=(?:\s+(?:as\s+)?(${NAME}))?)`,
  "giu",
);
const BEING_TYPED = new RegExp(String.raw`(?:(${NAME})\.)?([\p{L}\p{N}_]*)$`, "u");
const MOST_TABLES = 20;
const RESERVED = new Set(KEYWORDS.split(" "));

const bare = (name: string): string => name.replaceAll('"', "").toLowerCase();

function option(label: string, type: string, boost: number, detail?: string): Completion {
  const isPlain = /^[a-z_][a-z0-9_]*$/.test(label) && !RESERVED.has(label);
  return { label, type, boost, detail, apply: isPlain ? label : quoted(label) };
}

/** What the user may not see is simply not offered. */
const orNothing = <Item>(asked: Promise<Item[]>): Promise<Item[]> => asked.catch(() => []);

async function tablesIn(account: string, scope: Scope, database: string): Promise<Completion[]> {
  const bucket = { account, region: scope.region, bucket: scope.catalog.slice(BUCKET_CATALOG.length) };
  // S3 Tables lists twenty times as many in a page.
  const names = scope.catalog.startsWith(BUCKET_CATALOG)
    ? queries
        .fetchQuery({ ...tablesQuery(bucket, database), staleTime: COMPLETION_STALE_MS })
        .then((all) => all.map(({ name }) => name))
    : queries.fetchQuery(tableNamesQuery(scope, database));
  return (await orNothing(names)).map((name) => option(name, "class", 1));
}

/** Offers databases, tables, and the columns of the tables that the statement names. */
export function namesSource(account: string, currentScope: () => Scope): CompletionSource {
  return ifNotIn(["String", "LineComment", "BlockComment", "QuotedIdentifier"], async (context) => {
    const before = context.state.sliceDoc(Math.max(context.pos - 600, 0), context.pos);
    const [typed = "", qualifier, word = ""] = BEING_TYPED.exec(before) ?? [];
    if (!typed && !context.explicit) return null;
    const scope = currentScope();
    const from = context.pos - word.length;
    const statement = statementAt(context.state);
    const isTypedHere = (use: RegExpExecArray): boolean => statement.from + use.index + use[0].length === context.pos;
    const uses = [...statement.text.matchAll(TABLE_USE)].filter((use) => !isTypedHere(use)).slice(0, MOST_TABLES);
    const meant = uses.filter(
      ([, , table = "", alias = ""]) => !qualifier || [bare(table), bare(alias)].includes(bare(qualifier)),
    );
    const columns = await Promise.all(
      meant.map(([, database = scope.database, table = ""]) =>
        orNothing(queries.fetchQuery(columnsQuery(scope, bare(database), bare(table)))),
      ),
    );
    const databases = await orNothing(queries.fetchQuery({ ...databasesQuery(scope), staleTime: COMPLETION_STALE_MS }));
    const options = columns.flat().map((column) => option(column.Name, "property", 2, column.Type));
    const others = qualifier ? [] : databases.map((name) => option(name, "namespace", 0));
    const database = qualifier ? bare(qualifier) : scope.database;
    const tables = databases.includes(database) ? await tablesIn(account, scope, database) : [];
    return { from, options: [...options, ...tables, ...others], validFor: /^[\p{L}\p{N}_]*$/u };
  });
}
