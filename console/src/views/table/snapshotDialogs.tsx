import type { ReactNode } from "react";

import { type Metadata, type Ref, removeRef, setRef, type Snapshot } from "../../api/iceberg";
import type { Table } from "../../api/names";
import { formatTime } from "../../text/format";
import { t } from "../../text/language";
import { Dialog, FormDialog } from "../../ui/dialogs";
import { Input, Select, valueOf } from "../../ui/fields";
import { Facts } from "../../ui/layout";

interface Seen {
  table: Table;
  metadata: Metadata;
}

export function SnapshotDetails({ snapshot }: { snapshot: Snapshot }): ReactNode {
  const { summary = {}, ...rest } = snapshot;
  const facts = [...Object.entries(rest), ...Object.entries(summary)].filter(([, value]) => typeof value !== "object");
  return (
    <Dialog title={t("Snapshot")} wide>
      <Facts items={facts.map(([name, value]) => [name, <code>{String(value)}</code>])} />
    </Dialog>
  );
}

export function RollBack({ table, metadata, snapshot }: Seen & { snapshot: Snapshot }): ReactNode {
  const target: Ref = { type: "branch", "snapshot-id": snapshot["snapshot-id"] };
  return (
    <FormDialog
      title={t("Roll back {name}?", { name: table.name })}
      verb={t("Roll back")}
      danger
      act={() => setRef(table, metadata, "main", metadata.refs?.main, target)}
    >
      <p>
        {t("The table will have the rows that it had at {time}. Its schema stays.", {
          time: formatTime(snapshot["timestamp-ms"]),
        })}
      </p>
      <p>{t("Later snapshots stay until they expire, so you can return to them.")}</p>
    </FormDialog>
  );
}

export function AddRef({ table, metadata, snapshot }: Seen & { snapshot: Snapshot }): ReactNode {
  const act = (form: FormData): Promise<unknown> => {
    const ref: Ref = {
      type: valueOf(form, "type") === "tag" ? "tag" : "branch",
      "snapshot-id": snapshot["snapshot-id"],
    };
    return setRef(table, metadata, valueOf(form, "name").trim(), undefined, ref);
  };
  return (
    <FormDialog title={t("Add a tag or branch")} verb={t("Add")} act={act}>
      <Input name="name" label={t("Name")} hint={t("A snapshot with a tag or branch does not expire.")} required />
      <Select
        name="type"
        label={t("Type")}
        choices={[
          ["tag", t("Tag")],
          ["branch", t("Branch")],
        ]}
      />
    </FormDialog>
  );
}

export function RemoveRef({ table, metadata, name }: Seen & { name: string }): ReactNode {
  const ref = metadata.refs?.[name];
  return (
    ref && (
      <FormDialog
        title={t("Remove {name}", { name })}
        verb={t("Remove")}
        danger
        act={() => removeRef(table, metadata, name, ref)}
      >
        <p>{t("Snapshots that only it kept can then expire.")}</p>
      </FormDialog>
    )
  );
}
