import { Pencil, Plus, SlidersHorizontal, Trash2 } from "lucide-react";
import type { ReactNode } from "react";

import { type Metadata, removeProperty, setProperty } from "../../api/iceberg";
import type { Table } from "../../api/names";
import { t } from "../../text/language";
import { Button } from "../../ui/Button";
import { FormDialog, useDialog } from "../../ui/dialogs";
import { Input, TextArea, valueOf } from "../../ui/fields";
import { Grid } from "../../ui/Grid";
import { Card } from "../../ui/layout";
import { Empty } from "../../ui/states";
import { WithMetadata } from "./Overview";

function List({ table, metadata }: { table: Table; metadata: Metadata }): ReactNode {
  const show = useDialog();
  const edit = (key?: string, value?: string): void =>
    show(
      <FormDialog
        title={t("Property")}
        verb={t("Save")}
        act={(form) => setProperty(table, metadata, key ?? valueOf(form, "key").trim(), valueOf(form, "value"))}
      >
        <Input name="key" label={t("Key")} defaultValue={key} disabled={key !== undefined} required />
        <TextArea name="value" label={t("Value")} defaultValue={value} rows={3} />
      </FormDialog>,
    );
  const remove = (name: string): void =>
    show(
      <FormDialog
        title={t("Remove {name}", { name })}
        verb={t("Remove")}
        danger
        act={() => removeProperty(table, metadata, name)}
      />,
    );
  const properties = Object.entries(metadata.properties ?? {});
  const add = (
    <Button icon={Plus} onClick={() => edit()}>
      {t("Add")}
    </Button>
  );
  return (
    <Card title={t("Properties")} hint={t("Iceberg's settings for this table, which every engine sees.")} actions={add}>
      {properties.length === 0 ? (
        <Empty icon={SlidersHorizontal} title={t("No properties")} />
      ) : (
        <Grid
          label={t("Properties")}
          rows={properties}
          columns={[
            { header: t("Key"), cell: ([key]) => key },
            { header: t("Value"), cell: ([, value]) => value },
            {
              header: t("Actions"),
              cell: ([key, value]) => (
                <>
                  <Button icon={Pencil} tone="quiet" title={t("Edit")} onClick={() => edit(key, value)} />
                  <Button icon={Trash2} tone="quiet" title={t("Remove")} onClick={() => remove(key)} />
                </>
              ),
              width: 90,
              align: "end",
            },
          ]}
        />
      )}
    </Card>
  );
}

export function Properties({ table }: { table: Table }): ReactNode {
  return <WithMetadata table={table}>{(metadata) => <List table={table} metadata={metadata} />}</WithMetadata>;
}
