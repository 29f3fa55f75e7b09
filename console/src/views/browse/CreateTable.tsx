import { Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";

import { createTable } from "../../api/iceberg";
import type { Bucket } from "../../api/names";
import { t } from "../../text/language";
import { Button } from "../../ui/Button";
import { FormDialog } from "../../ui/dialogs";
import { Checkbox, Input, Select, valueOf } from "../../ui/fields";
import { tableLink } from "../links";
import { ensureNamespace, NamespaceInput } from "./NamespaceInput";

const TYPES = [
  "string",
  "long",
  "int",
  "double",
  "float",
  "decimal(18,2)",
  "boolean",
  "date",
  "timestamp",
  "timestamptz",
  "uuid",
  "binary",
];
const TRANSFORMS = ["identity", "year", "month", "day", "hour", "bucket[16]"];

export function CreateTable({ bucket, namespace }: { bucket: Bucket; namespace?: string }): ReactNode {
  const [, navigate] = useLocation();
  const [rows, setRows] = useState([0]);
  const act = async (form: FormData): Promise<void> => {
    const field = (name: string): string => valueOf(form, name).trim();
    const table = { ...bucket, namespace: field("namespace"), name: field("name") };
    const columns = rows.map((row) => ({
      name: field(`name ${row}`),
      type: field(`type ${row}`),
      required: form.has(`required ${row}`),
      transform: field(`transform ${row}`),
    }));
    await ensureNamespace(table);
    await createTable(table, columns);
    navigate(tableLink(table));
  };
  return (
    <FormDialog title={t("Create table")} verb={t("Create")} act={act} wide>
      <div className="columns">
        <NamespaceInput bucket={bucket} defaultValue={namespace} />
        <Input name="name" label={t("Table name")} required />
      </div>
      <div className="column-rows">
        {rows.map((row) => (
          <div key={row}>
            <Input name={`name ${row}`} label={t("Column")} required autoFocus={row > 0} />
            <Input name={`type ${row}`} label={t("Type")} suggestions={TYPES} required />
            <Select name={`transform ${row}`} label={t("Partition by")} choices={["", ...TRANSFORMS]} />
            <Checkbox name={`required ${row}`} label={t("Required")} />
            <Button
              icon={Trash2}
              tone="quiet"
              title={t("Remove")}
              disabled={rows.length === 1}
              onClick={() => setRows(rows.filter((one) => one !== row))}
            />
          </div>
        ))}
      </div>
      <div>
        <Button icon={Plus} onClick={() => setRows([...rows, Math.max(...rows) + 1])}>
          {t("Add column")}
        </Button>
      </div>
    </FormDialog>
  );
}
