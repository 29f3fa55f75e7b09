import { japanese } from "./japanese";

export type Language = "en" | "ja";

/** Each English phrase is its own key, so one without a translation does not compile. */
export type Phrase = keyof typeof japanese;

const STORED = "firn.language";

let current: Language = (localStorage.getItem(STORED) ?? navigator.language).startsWith("ja") ? "ja" : "en";
document.documentElement.lang = current;

export const language = (): Language => current;

/** The caller draws the page anew. */
export function setLanguage(chosen: Language): void {
  current = document.documentElement.lang = chosen;
  localStorage.setItem(STORED, chosen);
}

export function t(phrase: Phrase, values: Record<string, string> = {}): string {
  const text: string = current === "ja" ? japanese[phrase] : phrase;
  return text.replace(/\{(\w+)\}/g, (whole, name: string) => values[name] ?? whole);
}
