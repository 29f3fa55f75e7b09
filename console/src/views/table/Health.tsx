import { useQuery } from "@tanstack/react-query";
import { Files } from "lucide-react";
import type { ReactNode } from "react";

import { type Amount, storageQuery, type Usage, usageQuery } from "../../api/maintenance";
import type { Table } from "../../api/names";
import { countFiles, countRows, formatBytes, formatCount, NOTHING } from "../../text/format";
import { t } from "../../text/language";
import { CategoryChart } from "../../ui/charts";
import { Card, Facts } from "../../ui/layout";
import { type Share, Shares } from "../../ui/Shares";
import { Empty, Loaded, Notice } from "../../ui/states";

const SMALLEST_CLASS = 16 * 1024;
const USUAL_LARGEST_CLASS = 1024 ** 3;

function shareOf(label: string, { files, bytes }: Amount, color: Share["color"]): Share {
  return { label, amount: bytes, color, text: `${formatBytes(bytes)} · ${countFiles(files)}` };
}

function FileSizes({ usage }: { usage: Usage }): ReactNode {
  if (usage.data_files.length === 0) return <Empty icon={Files} title={t("No data files")} />;
  const largest = Math.max(USUAL_LARGEST_CLASS, ...usage.data_files.map((one) => one.below_bytes));
  const points = [];
  for (let bound = SMALLEST_CLASS; bound <= largest; bound *= 4) {
    points.push({
      x: `< ${formatBytes(bound)}`,
      y: usage.data_files.find((one) => one.below_bytes === bound)?.files ?? 0,
    });
  }
  return <CategoryChart label={t("Data files")} points={points} height={190} />;
}

function DeletedRows({ usage }: { usage: Usage }): ReactNode {
  // Two deletes may name one row, or a row in a file that has gone.
  const deleted = Math.min(usage.position_deletes, usage.rows);
  return (
    <>
      <Shares
        shares={[
          { label: t("Present"), amount: usage.rows - deleted, text: countRows(usage.rows - deleted), color: "main" },
          { label: t("Deleted"), amount: deleted, text: countRows(deleted), color: "alarm" },
        ]}
      />
      {usage.equality_deletes > 0 && (
        <Notice tone="info">
          {t("{n} deletes by key are not counted, since each can match any number of rows.", {
            n: formatCount(usage.equality_deletes),
          })}
        </Notice>
      )}
    </>
  );
}

function Tiers({ table }: { table: Table }): ReactNode {
  const query = useQuery(storageQuery(table));
  return (
    <Card title={t("Bytes by tier")} hint={t("Storage class: {name}", { name: query.data?.storage_class ?? NOTHING })}>
      <Loaded query={query}>
        {({ tiers, note }) => (
          <>
            <Shares
              shares={[
                shareOf(t("Frequent"), tiers.frequent, "main"),
                shareOf(t("Infrequent"), tiers.infrequent, "second"),
                shareOf(t("Archive"), tiers.archive_instant, "third"),
              ]}
            />
            {note && <Notice tone="info">{note}</Notice>}
          </>
        )}
      </Loaded>
    </Card>
  );
}

export function Health({ table }: { table: Table }): ReactNode {
  return (
    <Loaded query={useQuery(usageQuery(table))}>
      {(usage) => {
        const sum = (key: keyof Amount): number => usage.data_files.reduce((total, one) => total + one[key], 0);
        return (
          <>
            <Facts
              large
              items={[
                [t("Data files"), formatCount(sum("files"))],
                [t("Mean file size"), sum("files") > 0 ? formatBytes(sum("bytes") / sum("files")) : NOTHING],
                [t("Delete files"), formatCount(usage.delete_files)],
                [t("Stored in all"), formatBytes(usage.live.bytes + usage.historical.bytes + usage.unreferenced.bytes)],
              ]}
            />
            <Card title={t("File sizes")} hint={t("Many small files make queries slow. Compaction merges them.")}>
              <FileSizes usage={usage} />
            </Card>
            <div className="columns">
              <Card title={t("Deleted rows")} hint={t("Read until the next compaction")}>
                <DeletedRows usage={usage} />
              </Card>
              <Card title={t("Bytes by use")} hint={t("What expiry and clean-up can free")}>
                <Shares
                  shares={[
                    shareOf(t("Live"), usage.live, "main"),
                    shareOf(t("Historical"), usage.historical, "second"),
                    shareOf(t("Unreferenced"), usage.unreferenced, "third"),
                  ]}
                />
              </Card>
              <Tiers table={table} />
            </div>
          </>
        );
      }}
    </Loaded>
  );
}
