/** The view: everything that a link reproduces. It lives in the URL's fragment. */
import { batch, type ReadonlySignal, type Signal, signal } from "@preact/signals";

export type Range = [number, number];

/** A setting's default, and a test for values that come from outside. */
interface Setting<T> {
  initial: T;
  accepts: (value: unknown) => boolean;
}

const isText = (value: unknown): boolean => typeof value === "string";
const isFlag = (value: unknown): boolean => typeof value === "boolean";
const isTexts = (value: unknown): boolean => Array.isArray(value) && value.every(isText);
const isRange = (value: unknown): boolean =>
  Array.isArray(value) && value.length === 2 && value.every(Number.isFinite);

const text = (): Setting<string> => ({ initial: "", accepts: isText });
const texts = (): Setting<string[]> => ({ initial: [], accepts: isTexts });
const flag = (initial: boolean): Setting<boolean> => ({ initial, accepts: isFlag });
const choice = <const T extends string>(initial: T, ...others: T[]): Setting<T> => ({
  initial,
  accepts: (value) => [initial, ...others].includes(value as T),
});

/** Values by name, as pairs: a tag may be called "__proto__". */
export type Pairs<T> = [string, T][];
const pairs = <T>(accepts: (value: unknown) => boolean): Setting<Pairs<T>> => ({
  initial: [],
  accepts: (value) =>
    Array.isArray(value) &&
    value.every((pair) => Array.isArray(pair) && isText(pair[0]) && accepts(pair[1])),
});

export const lookUp = <T>(list: Pairs<T>, name: string): T | undefined =>
  list.find(([key]) => key === name)?.[1];

export const withPair = <T>(list: Pairs<T>, name: string, value: T | undefined): Pairs<T> => [
  ...list.filter(([key]) => key !== name),
  ...(value === undefined ? [] : [[name, value] as [string, T]]),
];

export const toggled = (list: string[], name: string): string[] =>
  list.includes(name) ? list.filter((other) => other !== name) : [...list, name];

const SETTINGS = {
  runFilter: text(),
  /** Which runs are shown, apart from `exceptions`. */
  show: choice("auto", "all", "none"),
  exceptions: texts(),
  runOrder: choice("name", "recent"),
  folded: texts(),
  colors: pairs<string>((value) => /^#[\da-f]{6}$/i.test(String(value))),
  groupBy: text(),
  hparamUse: choice("off", "color", "group"),
  hparamKeys: texts(),

  tab: choice(
    "scalars",
    "custom_scalars",
    "hparams",
    "graphs",
    "profiles",
    "histograms",
    "distributions",
    "images",
    "audio",
    "text",
    "pr_curves",
  ),
  tagFilter: text(),
  pins: texts(),
  collapsed: texts(),
  expanded: text(),
  smoothing: {
    initial: 0,
    accepts: (value: unknown) => typeof value === "number" && value >= 0 && value < 1,
  } as Setting<number>,
  x: choice("step", "relative", "wall_time", "tag"),
  xTag: text(),
  logX: flag(false),
  logY: flag(false),
  outliers: flag(false),
  linkZoom: flag(true),
  drag: choice("zoom", "compare"),
  /** By tag; under "" while zoom is linked. */
  zoom: pairs<Range>(isRange),
  chartLogY: pairs<boolean>(isFlag),
  yMin: pairs<number>(Number.isFinite),
  yMax: pairs<number>(Number.isFinite),
  overlays: pairs<string[]>(isTexts),

  table: flag(false),
  columns: texts(),
  goals: pairs<"min" | "max">((value) => value === "min" || value === "max"),
  /** One step twice compares runs up to that step. */
  steps: { initial: null, accepts: isRange } as Setting<Range | null>,
  sortTag: text(),
  sortBy: choice("name", "last", "best", "hparam"),
  sortReversed: flag(false),
  hparamFilters: pairs<string>(isText),
  allHparams: flag(false),

  metric: text(),
  graph: text(),
  profile: text(),
  baseline: text(),
  device: text(),
  model: text(),
  firstStep: text(),
  lastStep: text(),
  theme: choice("auto", "light", "dark"),
};

export type View = { [Name in keyof typeof SETTINGS]: (typeof SETTINGS)[Name]["initial"] };
type Name = keyof View;

const NAMES = Object.keys(SETTINGS) as Name[];
const REMEMBERED: Name[] = ["pins", "smoothing", "theme", "colors"];

const signals = Object.fromEntries(
  NAMES.map((name) => [name, signal(SETTINGS[name].initial)]),
) as Record<Name, Signal<unknown>>;

export const view = signals as { [N in Name]: ReadonlySignal<View[N]> };

let storageKey = "";
let lastEdit = { names: "", at: 0 };

const write = (value: unknown): string => (isText(value) ? String(value) : JSON.stringify(value));

function read(name: Name, written: string | null): unknown {
  const { initial, accepts } = SETTINGS[name];
  try {
    const value = written === null || isText(initial) ? written : JSON.parse(written);
    return accepts(value) ? value : initial;
  } catch {
    return initial;
  }
}

function serialise(): string {
  const parameters = new URLSearchParams();
  for (const name of NAMES) {
    const written = write(signals[name].peek());
    if (written !== write(SETTINGS[name].initial)) parameters.set(name, written);
  }
  return `#${parameters}`;
}

function apply(parameters: URLSearchParams): void {
  batch(() => {
    for (const name of NAMES) {
      const value = read(name, parameters.get(name));
      if (write(value) !== write(signals[name].peek())) signals[name].value = value;
    }
  });
}

/** A notebook's frame may be denied storage, and then nothing is remembered. */
function withStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch {}
}

/** A link says how things look; the remembered settings fill in for a bare address. */
export function restoreView(logdir: string): void {
  storageKey = `tbserve ${logdir} `;
  const parameters = new URLSearchParams(location.hash.slice(1));
  const isBare = !NAMES.some((name) => parameters.has(name));
  withStorage((storage) => {
    for (const name of REMEMBERED) {
      const remembered = storage.getItem(storageKey + name);
      if (remembered !== null && (isBare || (name === "theme" && !parameters.has(name))))
        parameters.set(name, remembered);
    }
  });
  apply(parameters);
  history.replaceState(null, "", serialise());
  window.onpopstate = () => apply(new URLSearchParams(location.hash.slice(1)));
}

/** Quick edits of one setting, as from typing or a slider, make one step in the history. */
export function setView(changes: Partial<View>): void {
  const names = Object.keys(changes) as Name[];
  batch(() => {
    for (const name of names) signals[name].value = changes[name];
  });
  withStorage((storage) => {
    for (const name of REMEMBERED)
      if (name in changes) storage.setItem(storageKey + name, write(changes[name]));
  });
  const continues = lastEdit.names === String(names) && performance.now() - lastEdit.at < 700;
  lastEdit = { names: String(names), at: performance.now() };
  history[continues ? "replaceState" : "pushState"](null, "", serialise());
}
