import { useQuery } from "@tanstack/react-query";
import { parse, stringify } from "lossless-json";
import { Pencil, Shield, Trash2 } from "lucide-react";
import type { ReactNode } from "react";

import { deletePolicy, policyQuery, putPolicy } from "../../api/catalog";
import type { Table } from "../../api/names";
import { t } from "../../text/language";
import { Button } from "../../ui/Button";
import { Copyable } from "../../ui/Copy";
import { FormDialog, useDialog } from "../../ui/dialogs";
import { TextArea, valueOf } from "../../ui/fields";
import { Card } from "../../ui/layout";
import { Empty, Loaded } from "../../ui/states";

const indented = (json: string): string => (json && stringify(parse(json), null, 2)) ?? "";

export function Policy({ table }: { table: Table }): ReactNode {
  const show = useDialog();
  const query = useQuery({ ...policyQuery(table), select: indented });
  const edit = (): void =>
    show(
      <FormDialog
        title={t("Table policy")}
        verb={t("Save")}
        wide
        act={(form) => putPolicy(table, valueOf(form, "policy"))}
      >
        <TextArea name="policy" label="JSON" rows={18} defaultValue={query.data} required />
      </FormDialog>,
    );
  const remove = (): void =>
    show(<FormDialog title={t("Delete the policy?")} verb={t("Delete")} danger act={() => deletePolicy(table)} />);
  const actions = query.isSuccess && (
    <>
      {query.data && <Button icon={Trash2} title={t("Delete")} onClick={remove} />}
      <Button icon={Pencil} onClick={edit}>
        {t("Edit")}
      </Button>
    </>
  );
  return (
    <Card
      title={t("Table policy")}
      hint={t("It counts together with the bucket's policy and each user's own.")}
      actions={actions}
    >
      <Loaded query={query}>
        {(policy) =>
          policy ? <Copyable block text={policy} /> : <Empty icon={Shield} title={t("This table has no policy")} />
        }
      </Loaded>
    </Card>
  );
}
