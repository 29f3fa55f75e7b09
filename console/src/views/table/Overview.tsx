import { useQuery } from "@tanstack/react-query";
import { FileQuestion } from "lucide-react";
import type { ReactNode } from "react";

import { tableQuery } from "../../api/catalog";
import { currentSnapshot, type Metadata, metadataQuery, type Schema, type Term } from "../../api/iceberg";
import type { Table } from "../../api/names";
import { formatBytes, formatCount, formatTime, NOTHING } from "../../text/format";
import { t } from "../../text/language";
import { Copyable } from "../../ui/Copy";
import { Grid } from "../../ui/Grid";
import { Card, Facts } from "../../ui/layout";
import { Badge, Empty, Loaded } from "../../ui/states";
import { changesBetween, flatten } from "./schemas";

const MOST_VERSIONS = 50;

/** A table that was created without a schema has no metadata until an engine commits some. */
export function WithMetadata({
  table,
  children,
}: {
  table: Table;
  children: (metadata: Metadata) => ReactNode;
}): ReactNode {
  const details = useQuery(tableQuery(table)).data;
  const metadata = useQuery(metadataQuery(table));
  if (details && !details.metadataLocation)
    return <Empty icon={FileQuestion} title={t("This table has no schema yet")} />;
  return <Loaded query={metadata}>{children}</Loaded>;
}

function Figures({ metadata }: { metadata: Metadata }): ReactNode {
  const snapshot = currentSnapshot(metadata);
  const total = (key: string, format: (count: number) => string): string => {
    const text = snapshot ? snapshot.summary?.[key] : "0";
    return text === undefined ? NOTHING : format(Number(text));
  };
  // Only a query can tell how many rows the deletes leave.
  const hasDeletes = (snapshot?.summary?.["total-delete-files"] ?? "0") !== "0";
  return (
    <Facts
      large
      items={[
        [hasDeletes ? t("Rows, with deleted ones") : t("Rows"), total("total-records", formatCount)],
        [t("Size"), total("total-files-size", formatBytes)],
        [t("Data files"), total("total-data-files", formatCount)],
        [t("Snapshots"), formatCount(metadata.snapshots?.length ?? 0)],
        [t("Format version"), metadata["format-version"]],
      ]}
    />
  );
}

function Columns({ schema }: { schema: Schema }): ReactNode {
  return (
    <Grid
      label={t("Columns")}
      rows={flatten(schema.fields)}
      columns={[
        { header: "ID", cell: (field) => <span className="muted">{field.id}</span>, width: 60 },
        {
          header: t("Name"),
          cell: ({ id, name, path, depth }) => (
            <span title={path} style={{ marginInlineStart: depth * 18 }}>
              {name} {schema["identifier-field-ids"]?.includes(id) && <Badge tone="info">{t("Key")}</Badge>}
            </span>
          ),
        },
        { header: t("Type"), cell: (field) => <code>{field.type}</code>, width: 200 },
        { header: t("Required"), cell: (field) => (field.required ? t("Yes") : ""), width: 100 },
        { header: t("Comment"), cell: (field) => field.doc },
      ]}
    />
  );
}

function SchemaHistory({ metadata }: { metadata: Metadata }): ReactNode {
  const schemas = metadata.schemas.toSorted((a, b) => b["schema-id"] - a["schema-id"]);
  return (
    <ol className="history">
      {schemas.slice(0, MOST_VERSIONS).map((schema, index) => {
        const before = schemas[index + 1];
        const id = schema["schema-id"];
        return (
          <li key={id}>
            <strong>{t("Schema {n}", { n: String(id) })}</strong>
            <div>
              {before ? (
                changesBetween(before, schema).map(([tone, text]) => (
                  <Badge key={text} tone={tone}>
                    {text}
                  </Badge>
                ))
              ) : (
                <span className="muted">{t("The earliest")}</span>
              )}
            </div>
            {id === metadata["current-schema-id"] && <Badge>{t("Current")}</Badge>}
          </li>
        );
      })}
    </ol>
  );
}

function Layout({ metadata }: { metadata: Metadata }): ReactNode {
  // A field's latest name wins, and a dropped one keeps its last.
  const names = new Map(metadata.schemas.flatMap((schema) => flatten(schema.fields)).map(({ id, path }) => [id, path]));
  const describe = (terms: Term[] = []): ReactNode => {
    const texts = terms.map(({ "source-id": id, transform, direction }) => {
      const name = names.get(id) ?? `#${id}`;
      return (transform === "identity" ? name : `${transform}(${name})`) + (direction === "desc" ? " DESC" : "");
    });
    return texts.length > 0 ? <code>{texts.join(", ")}</code> : <span className="muted">{t("None")}</span>;
  };
  const specs = metadata["partition-specs"];
  const isCurrent = (spec: (typeof specs)[number]): boolean => spec["spec-id"] === metadata["default-spec-id"];
  return (
    <Facts
      items={[
        [t("Partitioned by"), describe(specs.find(isCurrent)?.fields)],
        ...specs
          .filter((spec) => !isCurrent(spec))
          .map((spec): [string, ReactNode] => [
            t("Earlier (spec {n})", { n: String(spec["spec-id"]) }),
            describe(spec.fields),
          ]),
        [
          t("Sorted by"),
          describe(
            metadata["sort-orders"].find((order) => order["order-id"] === metadata["default-sort-order-id"])?.fields,
          ),
        ],
      ]}
    />
  );
}

export function Overview({ table }: { table: Table }): ReactNode {
  const details = useQuery(tableQuery(table)).data;
  return (
    <>
      <WithMetadata table={table}>
        {(metadata) => {
          const schema = metadata.schemas.find((one) => one["schema-id"] === metadata["current-schema-id"]);
          return (
            <>
              <Figures metadata={metadata} />
              {schema && <Columns schema={schema} />}
              <div className="columns">
                <Card title={t("Partitioning")}>
                  <Layout metadata={metadata} />
                </Card>
                <Card title={t("Schema history")}>
                  <SchemaHistory metadata={metadata} />
                </Card>
              </div>
            </>
          );
        }}
      </WithMetadata>
      {details && (
        <Card title={t("Details")}>
          <Facts
            items={[
              ["ARN", <Copyable text={details.tableARN} />],
              [t("Location"), <Copyable text={details.warehouseLocation} />],
              [t("Metadata file"), details.metadataLocation ? <Copyable text={details.metadataLocation} /> : NOTHING],
              [t("Created"), formatTime(details.createdAt)],
              [t("Last changed"), formatTime(details.modifiedAt)],
            ]}
          />
        </Card>
      )}
    </>
  );
}
