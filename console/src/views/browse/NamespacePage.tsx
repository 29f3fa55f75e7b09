import { Trash2 } from "lucide-react";
import type { ReactNode } from "react";

import type { Namespace } from "../../api/names";
import { t } from "../../text/language";
import { Button } from "../../ui/Button";
import { useDialog } from "../../ui/dialogs";
import { Page } from "../../ui/layout";
import { trailTo } from "../links";
import { DropNamespace } from "./dialogs";
import { NewTableButtons, TableList } from "./TableList";

export function NamespacePage({ space }: { space: Namespace }): ReactNode {
  const show = useDialog();
  const { namespace, ...bucket } = space;
  const actions = (
    <>
      <Button icon={Trash2} title={t("Drop namespace")} onClick={() => show(<DropNamespace space={space} />)} />
      <NewTableButtons bucket={bucket} namespace={namespace} />
    </>
  );
  return (
    <Page title={namespace} trail={trailTo(bucket)} actions={actions}>
      <TableList bucket={bucket} namespace={namespace} />
    </Page>
  );
}
