import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";

import { bucketsQuery } from "../../api/catalog";
import type { Query } from "../../api/http";
import { createFromFile, type LoadReport } from "../../api/upload";
import { useSession } from "../../state";
import { countRows, formatBytes } from "../../text/format";
import { t } from "../../text/language";
import { Button } from "../../ui/Button";
import { Dialog, FormDialog, useDialog } from "../../ui/dialogs";
import { type Choice, Input, Select, valueOf } from "../../ui/fields";
import { Notice } from "../../ui/states";
import { ensureNamespace, NamespaceInput } from "../browse/NamespaceInput";
import { tableLink } from "../links";

export interface Place {
  region: string;
  bucket?: string;
  namespace?: string;
}

/** The flags of `firn load`, by which the server's errors ask for them. One has choices, or else an example. */
const FLAGS: Record<string, Choice[] | string> = {
  format: ["csv", "tsv", "jsonl", "parquet"],
  encoding: "shift_jis",
  delimiter: ";",
  header: "1",
  decimal: ["point", "comma"],
  "date-order": ["dmy", "mdy", "ymd"],
  timezone: "+09:00",
  totals: ["skip", "keep"],
  null: "n/a",
  type: "zip=string",
  ignore: "notes",
  "no-quotes": ["true"],
};

function tableNameFor(file: File): string {
  const stem = file.name
    .replace(/(\.\w+)(\.gz)?$/, "")
    .normalize("NFKD")
    .toLowerCase();
  return stem
    .replace(/\p{M}/gu, "")
    .replace(/[^a-z0-9]+/g, "_")
    .replace(/^_|_$/g, "");
}

function Report({ report }: { report: LoadReport }): ReactNode {
  return (
    <Dialog title={t("The table is ready")}>
      {(close) => (
        <>
          <Notice tone="good">{t("Loaded {rows}.", { rows: countRows(report.rows) })}</Notice>
          {report.notes.map((note) => (
            <Notice key={note} tone="info">
              {note}
            </Notice>
          ))}
          <footer className="actions">
            <Button tone="primary" onClick={close}>
              {t("Done")}
            </Button>
          </footer>
        </>
      )}
    </Dialog>
  );
}

export function UploadDialog({ place, dropped }: { place: Place; dropped?: File }): ReactNode {
  const [, navigate] = useLocation();
  const show = useDialog();
  const buckets = useQuery(bucketsQuery(place.region)).data?.map(({ name }) => name) ?? [];
  const [file, setFile] = useState(dropped);
  const [typedBucket, setTypedBucket] = useState(place.bucket);
  const [sent, setSent] = useState<number>();
  const bucket = { account: useSession().account, region: place.region, bucket: typedBucket ?? buckets[0] ?? "lake" };

  const act = async (form: FormData): Promise<void> => {
    if (!file) return;
    const table = { ...bucket, namespace: valueOf(form, "namespace").trim(), name: valueOf(form, "name").trim() };
    const options: Query = Object.fromEntries(Object.keys(FLAGS).map((flag) => [flag, valueOf(form, flag)]));
    await ensureNamespace(table);
    const report = await createFromFile(table, file, options, setSent).finally(() => setSent(undefined));
    navigate(`${tableLink(table)}/preview`);
    show(<Report report={report} />);
  };
  return (
    <FormDialog title={t("Make a table from a file")} verb={t("Load")} act={act} wide>
      {dropped ? (
        <p>
          <strong>{dropped.name}</strong> <span className="muted">{formatBytes(dropped.size)}</span>
        </p>
      ) : (
        <Input
          type="file"
          label={t("File")}
          hint={t("CSV, TSV, JSON Lines or Parquet, up to 5 GiB.")}
          required
          onChange={(event) => setFile(event.target.files?.[0])}
        />
      )}
      <div className="columns narrow">
        <Input
          label={t("Table bucket")}
          hint={t("It is created if it is not there.")}
          suggestions={buckets}
          value={bucket.bucket}
          onChange={(event) => setTypedBucket(event.target.value.trim())}
          required
        />
        <NamespaceInput
          bucket={bucket}
          defaultValue={place.namespace ?? "uploads"}
          isNew={!buckets.includes(bucket.bucket)}
        />
        <Input
          key={file?.name}
          name="name"
          label={t("Table name")}
          defaultValue={file && tableNameFor(file)}
          required
        />
      </div>
      <details>
        <summary>{t("Options, for a file that is ambiguous")}</summary>
        <div className="columns narrow">
          {Object.entries(FLAGS).map(([flag, values]) =>
            typeof values === "string" ? (
              <Input key={flag} name={flag} label={`--${flag}`} placeholder={values} />
            ) : (
              <Select key={flag} name={flag} label={`--${flag}`} choices={["", ...values]} />
            ),
          )}
        </div>
      </details>
      {sent !== undefined && (
        <label className="field">
          {sent < 1 ? t("Uploading…") : t("Reading the file…")}
          <progress value={sent < 1 ? sent : undefined} />
        </label>
      )}
    </FormDialog>
  );
}
