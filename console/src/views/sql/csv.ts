import { type Execution, getResults, isNumeric } from "../../api/athena";

/** What a spreadsheet may take for a formula, also after spaces and in full-width forms. */
const FORMULA = /^([\t\r\n]|\s*[=+\-@＝＋－＠])/;

function textField(text: string): string {
  return `"${FORMULA.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

/** All rows, however many the grid holds. NULL is an empty field, and the empty string is "". */
export async function downloadCsv(region: string, execution: Execution): Promise<void> {
  const parts: BlobPart[] = ["\ufeff"];
  let token: string | undefined;
  do {
    const { columns, rows, next } = await getResults(region, execution, token);
    const numeric = columns.map(isNumeric);
    const field = (value: string | null, place: number): string => {
      if (value === null) return "";
      return numeric[place] && Number.isFinite(Number(value)) ? value : textField(value);
    };
    const lines = rows.map((row) => row.map(field));
    if (!token) lines.unshift(columns.map((column) => textField(column.Name)));
    parts.push(new Blob([lines.map((line) => `${line.join(",")}\r\n`).join("")]));
    token = next;
  } while (token);

  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(parts, { type: "text/csv" }));
  link.download = `${execution.QueryExecutionId}.csv`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
