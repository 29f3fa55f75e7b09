import { useQuery } from "@tanstack/react-query";
import { Pencil } from "lucide-react";
import type { ReactNode } from "react";

import { type JobSettings, type JobType, putSettings, settingsQuery } from "../../api/maintenance";
import type { Table } from "../../api/names";
import { type Phrase, t } from "../../text/language";
import { Button } from "../../ui/Button";
import { FormDialog, useDialog } from "../../ui/dialogs";
import { Checkbox, Input, Select, valueOf } from "../../ui/fields";
import { Card, Facts } from "../../ui/layout";
import { Badge, Loaded } from "../../ui/states";

interface Job {
  type: JobType;
  title: Phrase;
  hint?: Phrase;
  /** One without choices is a number. */
  settings: [name: string, label: Phrase, choices?: string[]][];
}

const JOBS: Job[] = [
  {
    type: "icebergCompaction",
    title: "Compaction",
    settings: [
      ["targetFileSizeMB", "Target file size (MB)"],
      ["strategy", "Strategy", ["auto", "binpack", "sort", "z-order"]],
    ],
  },
  {
    type: "icebergSnapshotManagement",
    title: "Snapshot expiry",
    settings: [
      ["maxSnapshotAgeHours", "Longest age (hours)"],
      ["minSnapshotsToKeep", "Fewest snapshots"],
    ],
  },
  {
    type: "icebergUnreferencedFileRemoval",
    title: "File removal",
    hint: "This is set for all tables of the bucket.",
    settings: [
      ["unreferencedDays", "Days until noncurrent"],
      ["nonCurrentDays", "Further days until erased"],
    ],
  },
];

function EditJob({ table, job, present }: { table: Table; job: Job; present: JobSettings }): ReactNode {
  const act = (form: FormData): Promise<unknown> => {
    const values = job.settings.map(
      ([name, , choices]) => [name, choices ? valueOf(form, name) : Number(valueOf(form, name))] as const,
    );
    return putSettings(table, job.type, {
      status: form.has("enabled") ? "enabled" : "disabled",
      settings: { [job.type]: Object.fromEntries(values) },
    });
  };
  return (
    <FormDialog title={t(job.title)} verb={t("Save")} act={act}>
      {job.hint && <p>{t(job.hint)}</p>}
      <Checkbox name="enabled" label={t("Run automatically")} defaultChecked={present.status === "enabled"} />
      {job.settings.map(([name, label, choices]) => {
        const field = { name, label: t(label), defaultValue: present.settings[job.type]?.[name] };
        return choices ? (
          <Select key={name} {...field} choices={choices} />
        ) : (
          <Input key={name} {...field} type="number" required />
        );
      })}
    </FormDialog>
  );
}

function JobCard({ table, job }: { table: Table; job: Job }): ReactNode {
  const show = useDialog();
  const query = useQuery(settingsQuery(table, job.type));
  const present = query.data;
  return (
    <Card
      title={t(job.title)}
      badge={
        present && (present.status === "enabled" ? <Badge tone="good">{t("On")}</Badge> : <Badge>{t("Off")}</Badge>)
      }
      actions={
        present && (
          <Button
            icon={Pencil}
            tone="quiet"
            title={t("Edit")}
            onClick={() => show(<EditJob table={table} job={job} present={present} />)}
          />
        )
      }
    >
      <Loaded query={query}>
        {({ settings }) => (
          <Facts items={job.settings.map(([name, label]) => [t(label), settings[job.type]?.[name]])} />
        )}
      </Loaded>
    </Card>
  );
}

export function AllJobSettings({ table }: { table: Table }): ReactNode {
  return (
    <div className="columns">
      {JOBS.map((job) => (
        <JobCard key={job.type} table={table} job={job} />
      ))}
    </div>
  );
}
