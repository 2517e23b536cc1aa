const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 });

export const formatCount = (count: number): string => Math.round(count).toLocaleString("en");

export const plural = (count: number, noun: string): string =>
  `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

export function formatValue(value: number, digits = 5): string {
  if (!Number.isFinite(value)) return String(value).replace("Infinity", "∞");
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  return size !== 0 && (size < 1e-3 || size >= 1e7)
    ? rounded.toExponential().replace("e+", "e")
    : String(Number.isInteger(value) ? value : rounded);
}

/** Short, yet with enough digits to tell it from a tick that is `spacing` away. */
export function formatTick(value: number, spacing: number): string {
  const size = Math.abs(value);
  const digits = Math.min(15, Math.max(3, Math.ceil(Math.log10(size / spacing)) + 2 || 3));
  if (size < 1e4 || size >= 1e15) return formatValue(value, digits);
  if (digits <= 4) return compact.format(value).replace("K", "k");
  return Number.isInteger(value) ? formatCount(value) : formatValue(value, digits);
}

export function formatDuration(seconds: number, spacing = seconds / 10): string {
  const [size, unit] =
    spacing >= 43200
      ? [86400, "d"]
      : spacing >= 1800
        ? [3600, "h"]
        : spacing >= 30
          ? [60, "min"]
          : [1, "s"];
  return `${formatTick(seconds / size, spacing / size)} ${unit}`;
}

const DAY: Intl.DateTimeFormatOptions = { month: "short", day: "numeric" };
const MINUTE: Intl.DateTimeFormatOptions = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
const SECOND: Intl.DateTimeFormatOptions = { ...MINUTE, second: "2-digit" };

export function formatTime(seconds: number, spacing?: number): string {
  const options =
    spacing === undefined
      ? { ...DAY, ...SECOND }
      : spacing >= 86400
        ? DAY
        : spacing >= 60
          ? MINUTE
          : SECOND;
  return new Date(seconds * 1000).toLocaleString(undefined, options);
}

export const naturally = new Intl.Collator("en", { numeric: true }).compare;
