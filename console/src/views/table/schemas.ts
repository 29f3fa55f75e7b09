import type { Field, FieldType, Schema } from "../../api/iceberg";
import { t } from "../../text/language";
import type { Tone } from "../../ui/states";

export interface FlatField {
  id: number;
  name: string;
  path: string;
  depth: number;
  type: string;
  required: boolean;
  doc?: string;
}

function childrenOf(type: FieldType): Field[] {
  if (typeof type === "string") return [];
  if (type.type === "struct") return type.fields;
  if (type.type === "list")
    return [{ id: type["element-id"], name: "element", type: type.element, required: type["element-required"] }];
  return [
    { id: type["key-id"], name: "key", type: type.key, required: true },
    { id: type["value-id"], name: "value", type: type.value, required: type["value-required"] },
  ];
}

/** Each field, followed by those inside it. */
export function flatten(fields: Field[], parent?: FlatField): FlatField[] {
  return fields.flatMap((field) => {
    const flat = {
      ...field,
      path: parent ? `${parent.path}.${field.name}` : field.name,
      depth: parent ? parent.depth + 1 : 0,
      type: typeof field.type === "string" ? field.type : field.type.type,
    };
    return [flat, ...flatten(childrenOf(field.type), flat)];
  });
}

export type Change = [tone: Tone, text: string];

/** Fields are matched by id, as Iceberg does. */
export function changesBetween(before: Schema, after: Schema): Change[] {
  const old = new Map(flatten(before.fields).map((field) => [field.id, field]));
  const changes: Change[] = [];
  for (const { id, name, path, type, required, doc } of flatten(after.fields)) {
    const was = old.get(id);
    old.delete(id);
    if (!was) {
      changes.push(["good", t("Added {name} ({type})", { name: path, type })]);
      continue;
    }
    if (was.name !== name) changes.push(["info", t("Renamed {old} to {name}", { old: was.path, name: path })]);
    if (was.type !== type) changes.push(["info", `${path}: ${was.type} → ${type}`]);
    if (was.required !== required) changes.push(["info", `${path}: ${required ? t("Required") : t("Optional")}`]);
    if (was.doc !== doc) changes.push(["plain", t("Changed the comment of {name}", { name: path })]);
  }
  for (const { path } of old.values()) changes.push(["bad", t("Dropped {name}", { name: path })]);
  return changes.length > 0 ? changes : [["plain", t("Changed the order, keys or defaults")]];
}
