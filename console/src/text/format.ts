import { language, type Phrase, t } from "./language";

/** Making a formatter costs far more than using one. */
function perLanguage<Formatter>(make: (locale: string) => Formatter): () => Formatter {
  const made = new Map<string, Formatter>();
  return () => {
    const formatter = made.get(language()) ?? make(language());
    made.set(language(), formatter);
    return formatter;
  };
}

const whole = perLanguage((locale) => new Intl.NumberFormat(locale));
const rough = perLanguage((locale) => new Intl.NumberFormat(locale, { maximumFractionDigits: 1 }));
const compact = perLanguage(
  (locale) => new Intl.NumberFormat(locale, { notation: "compact", maximumSignificantDigits: 3 }),
);
const share = perLanguage((locale) => new Intl.NumberFormat(locale, { style: "percent", maximumSignificantDigits: 3 }));
const moment = perLanguage(
  (locale) => new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle: "medium", hourCycle: "h23" }),
);
const clock = perLanguage((locale) => new Intl.DateTimeFormat(locale, { timeStyle: "medium", hourCycle: "h23" }));
const dayAndHour = perLanguage(
  (locale) =>
    new Intl.DateTimeFormat(locale, {
      month: "short",
      day: "numeric",
      hour: "2-digit",
      minute: "2-digit",
      hourCycle: "h23",
    }),
);

export const NOTHING = "–";

export const formatCount = (count: number): string => whole().format(count);
export const formatCompact = (count: number): string => compact().format(count);
export const formatShare = (fraction: number): string => share().format(fraction);

/** Another writer's time can be past all reason. */
export function formatTime(at: number | string): string {
  const date = new Date(typeof at === "string" ? at : Number(at));
  return Number.isNaN(date.getTime()) ? String(at) : moment().format(date);
}

/** For an axis that covers `spanMs`. */
export function formatTick(at: number, spanMs: number): string {
  if (Number.isNaN(new Date(at).getTime())) return String(at);
  return (spanMs < 12 * 3_600_000 ? clock : dayAndHour)().format(at);
}

export function formatBytes(bytes: number): string {
  const units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];
  const power = Math.min(Math.floor(Math.log2(Math.max(Number(bytes), 1)) / 10), units.length - 1);
  return `${rough().format(Number(bytes) / 1024 ** power)} ${units[power]}`;
}

export function formatDuration(ms: number): string {
  const n = (unitMs: number): Record<string, string> => ({ n: rough().format(ms / unitMs) });
  if (ms < 1000) return t("{n} ms", n(1));
  if (ms < 120_000) return t("{n} s", n(1000));
  return ms < 7_200_000 ? t("{n} min", n(60_000)) : t("{n} h", n(3_600_000));
}

function counter(one: Phrase, many: Phrase): (count: number) => string {
  return (count) => t(count === 1 ? one : many, { n: formatCount(count) });
}

export const countRows = counter("{n} row", "{n} rows");
export const countFiles = counter("{n} file", "{n} files");
export const countSnapshots = counter("{n} snapshot", "{n} snapshots");
