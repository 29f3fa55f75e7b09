import { type ComponentProps, type ReactNode, useId } from "react";

/** What was typed into a form's field. */
export function valueOf(form: FormData, name: string): string {
  const value = form.get(name);
  return typeof value === "string" ? value : "";
}

interface InputProps extends ComponentProps<"input"> {
  label: string;
  hint?: string;
  suggestions?: string[];
}

export function Input({ label, hint, suggestions, ...rest }: InputProps): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <input
        id={id}
        autoComplete="off"
        spellCheck={false}
        list={suggestions && `${id}-list`}
        aria-describedby={hint && `${id}-hint`}
        {...rest}
      />
      {hint && <small id={`${id}-hint`}>{hint}</small>}
      {suggestions && (
        <datalist id={`${id}-list`}>
          {suggestions.map((one) => (
            <option key={one} value={one} />
          ))}
        </datalist>
      )}
    </div>
  );
}

export type Choice = string | [value: string, label: string];

export function Select({
  label,
  choices,
  ...rest
}: ComponentProps<"select"> & { label: string; choices: Choice[] }): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <select id={id} {...rest}>
        {choices.map((choice) => {
          const [value, text] = typeof choice === "string" ? [choice, choice] : choice;
          return (
            <option key={value} value={value}>
              {text}
            </option>
          );
        })}
      </select>
    </div>
  );
}

export function TextArea({ label, ...rest }: ComponentProps<"textarea"> & { label: string }): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <textarea id={id} spellCheck={false} {...rest} />
    </div>
  );
}

export function Checkbox({ label, ...rest }: ComponentProps<"input"> & { label: string }): ReactNode {
  return (
    <label className="checkbox">
      <input type="checkbox" {...rest} />
      {label}
    </label>
  );
}
