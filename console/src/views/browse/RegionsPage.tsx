import { useQuery } from "@tanstack/react-query";
import { Globe } from "lucide-react";
import type { ReactNode } from "react";
import { Link, Redirect, useLocation } from "wouter";

import { bucketsQuery, regionsQuery } from "../../api/catalog";
import { useSession } from "../../state";
import { formatCount, NOTHING } from "../../text/format";
import { t } from "../../text/language";
import { Button } from "../../ui/Button";
import { FormDialog, useDialog } from "../../ui/dialogs";
import { Input, valueOf } from "../../ui/fields";
import { Page } from "../../ui/layout";
import { SearchableGrid } from "../../ui/SearchableGrid";
import { Empty, Loaded, Loading } from "../../ui/states";
import { bucketsLink } from "../links";

/** Goes to the server's own region, unless only others have buckets. */
export function Home(): ReactNode {
  const { region } = useSession();
  const { isPending, data = [] } = useQuery(regionsQuery(region));
  return isPending ? (
    <Loading />
  ) : (
    <Redirect replace to={bucketsLink(data.includes(region) ? region : (data[0] ?? region))} />
  );
}

function BucketCount({ region }: { region: string }): ReactNode {
  const { data } = useQuery(bucketsQuery(region));
  return data ? formatCount(data.length) : NOTHING;
}

function OpenRegion(): ReactNode {
  const [, navigate] = useLocation();
  return (
    <FormDialog
      title={t("Open another region")}
      verb={t("Open")}
      act={(form) => Promise.resolve(navigate(bucketsLink(valueOf(form, "region"))))}
    >
      <Input
        name="region"
        label={t("Region")}
        hint={t("Any name will do, such as ap-northeast-1.")}
        pattern="[a-z0-9\-]+"
        required
      />
    </FormDialog>
  );
}

export function RegionsPage(): ReactNode {
  const show = useDialog();
  return (
    <Page
      title={t("Regions")}
      actions={<Button onClick={() => show(<OpenRegion />)}>{t("Open another region")}</Button>}
    >
      <Loaded query={useQuery(regionsQuery(useSession().region))}>
        {(regions) => (
          <SearchableGrid
            label={t("Regions")}
            rows={regions}
            textOf={String}
            empty={<Empty icon={Globe} title={t("No region has a table bucket yet")} />}
            columns={[
              { header: t("Region"), cell: (region) => <Link href={bucketsLink(region)}>{region}</Link> },
              {
                header: t("Table buckets"),
                cell: (region) => <BucketCount region={region} />,
                width: 160,
                align: "end",
              },
            ]}
          />
        )}
      </Loaded>
    </Page>
  );
}
