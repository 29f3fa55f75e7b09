import { useQueries, useQuery } from "@tanstack/react-query";
import { Pencil, Plus, Trash2 } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";

import { bucketsQuery, regionsQuery } from "../../api/catalog";
import { bucketArn, bucketOfArn } from "../../api/names";
import { createRole, deleteRule, destinationsOf, putRule, type Rule, ruleQuery } from "../../api/replication";
import { t } from "../../text/language";
import { Button } from "../../ui/Button";
import { FormDialog, useDialog } from "../../ui/dialogs";
import { Checkbox, Input, valueOf } from "../../ui/fields";
import { Card, Facts } from "../../ui/layout";
import { Loaded } from "../../ui/states";
import { BucketLinks, nameOfBucket } from "./parts";

const arnsOf = (rule: Rule | null): string[] => destinationsOf(rule).map((one) => one.destinationTableBucketARN);

function RuleDialog({ holder, rule }: { holder: string; rule: Rule | null }): ReactNode {
  const source = bucketOfArn(holder);
  const regions = useQuery(regionsQuery(source.region)).data ?? [];
  const known = useQueries({ queries: regions.map(bucketsQuery) }).flatMap(({ data = [] }) =>
    data.map(({ arn }) => arn),
  );
  const offered = new Set([...arnsOf(rule), ...known.filter((arn) => arn !== bucketArn(source))]);
  const [makesRole, setMakesRole] = useState(rule === null);
  const made = useRef(new Map<string, string>()); // So that trying again leaves no spare role.

  const act = async (form: FormData): Promise<void> => {
    const typed = valueOf(form, "others")
      .split(/[\s,]+/)
      .filter(Boolean);
    const destinations = [...new Set([...(form.getAll("destination") as string[]), ...typed])];
    if (destinations.length === 0) throw new Error(t("Choose at least one destination."));
    let role = valueOf(form, "role").trim();
    if (makesRole) {
      role = made.current.get(destinations.join()) ?? (await createRole(holder, destinations));
      made.current.set(destinations.join(), role);
    }
    await putRule(holder, rule, role, destinations);
  };
  return (
    <FormDialog title={t("Replication rule")} verb={t("Save")} act={act}>
      {offered.size > 0 && (
        <fieldset>
          <legend>{t("Destinations")}</legend>
          {[...offered].map((arn) => (
            <Checkbox
              key={arn}
              name="destination"
              value={arn}
              label={nameOfBucket(arn)}
              defaultChecked={arnsOf(rule).includes(arn)}
            />
          ))}
        </fieldset>
      )}
      <Input
        name="others"
        label={t("Other destinations")}
        hint={t("ARNs of table buckets, in other accounts or on peer servers.")}
      />
      <Checkbox
        label={t("Create a role with just the rights that this needs")}
        checked={makesRole}
        onChange={(event) => setMakesRole(event.target.checked)}
      />
      {!makesRole && <Input name="role" label={t("Role ARN")} defaultValue={rule?.configuration.role} required />}
    </FormDialog>
  );
}

/** `holder` is the ARN of a bucket or a table. */
export function RuleCard({ holder, none }: { holder: string; none: string }): ReactNode {
  const show = useDialog();
  const query = useQuery(ruleQuery(holder));
  const rule = query.data;
  const askToDelete = (shown: Rule): void =>
    show(
      <FormDialog title={t("Delete the rule?")} verb={t("Delete")} danger act={() => deleteRule(holder, shown)}>
        <p>{t("The replicas stay as they are, and read-only.")}</p>
      </FormDialog>,
    );
  const actions = rule !== undefined && (
    <>
      {rule && <Button icon={Trash2} title={t("Delete")} onClick={() => askToDelete(rule)} />}
      <Button icon={rule ? Pencil : Plus} onClick={() => show(<RuleDialog holder={holder} rule={rule} />)}>
        {rule ? t("Edit") : t("Set up a rule")}
      </Button>
    </>
  );
  return (
    <Card title={t("Replication rule")} hint={rule === null ? none : undefined} actions={actions}>
      <Loaded query={query}>
        {(found) =>
          found && (
            <Facts
              items={[
                [t("Destinations"), <BucketLinks arns={arnsOf(found)} />],
                [t("Role"), <code>{found.configuration.role}</code>],
              ]}
            />
          )
        }
      </Loaded>
    </Card>
  );
}
