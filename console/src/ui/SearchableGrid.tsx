import { Search, SearchX } from "lucide-react";
import { type ReactNode, useMemo } from "react";

import { formatCount } from "../text/format";
import { t } from "../text/language";
import { type Column, Grid } from "./Grid";
import { Empty } from "./states";
import { useParameter } from "./useParameter";

interface Props<Row> {
  label: string;
  rows: Row[];
  columns: Column<Row>[];
  textOf: (row: Row) => string;
  empty: ReactNode;
}

/** Shows the rows whose text has every word of the search. */
export function SearchableGrid<Row>({ label, rows, columns, textOf, empty }: Props<Row>): ReactNode {
  const [search, setSearch] = useParameter("search");
  const found = useMemo(() => {
    const words = search.normalize("NFKC").toLowerCase().split(" ").filter(Boolean);
    if (words.length === 0) return rows;
    return rows.filter((row) => {
      const text = textOf(row).normalize("NFKC").toLowerCase();
      return words.every((word) => text.includes(word));
    });
  }, [rows, search, textOf]);
  if (rows.length === 0) return empty;
  return (
    <>
      <div className="row">
        <label className="search">
          <Search />
          <input
            type="search"
            aria-label={t("Search")}
            placeholder={t("Search")}
            value={search}
            onChange={(event) => setSearch(event.target.value)}
          />
        </label>
        <span className="muted" role="status">
          {t("{shown} of {all}", { shown: formatCount(found.length), all: formatCount(rows.length) })}
        </span>
      </div>
      {found.length > 0 ? (
        <Grid label={label} rows={found} columns={columns} />
      ) : (
        <Empty icon={SearchX} title={t("Nothing matches your search")} />
      )}
    </>
  );
}
