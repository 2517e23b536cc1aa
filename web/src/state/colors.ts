/** The theme, and the colours of runs. */
import { computed, effect, signal } from "@preact/signals";
import { listedAs, runs } from "./catalog";
import { groupOf, groupRanks, hasGroups } from "./grouping";
import { selectedNames } from "./selection";
import { view } from "./view";

/** Okabe and Ito's colour-blind-safe hues, then three of Paul Tol's, and a grey. */
const PALETTES = {
  light: "#0072b2 #e69f00 #009e73 #cc79a7 #56b4e9 #d55e00 #332288 #999933 #882255 #777777",
  dark: "#3d9ae0 #e69f00 #1fb88d #d98cb8 #9ad8f7 #f0722a #9084f0 #d3d35a #c0508a #aaaaaa",
};

const systemTheme = matchMedia("(prefers-color-scheme: dark)");
const systemIsDark = signal(systemTheme.matches);
systemTheme.onchange = () => {
  systemIsDark.value = systemTheme.matches;
};

export const theme = computed(() => {
  const chosen = view.theme.value;
  return chosen !== "auto" ? chosen : systemIsDark.value ? "dark" : "light";
});

effect(() => {
  document.documentElement.dataset.theme = theme.value;
});

const palette = computed(() => PALETTES[theme.value].split(" "));

export const paletteColor = (index: number): string =>
  palette.value[index % palette.value.length] ?? "";

/** By start, so that a run keeps its colour as others are added, hidden or filtered out. */
const runRanks = computed(() => {
  const start = (time: number | null): number => time ?? Number.MAX_VALUE;
  const byStart = [...runs.value].sort((a, b) => start(a.start) - start(b.start));
  return new Map(byStart.map(({ run }, index) => [run, index]));
});

/** Where selected runs would share a colour while another is unused, the later one borrows that. */
const borrowedRanks = computed(() => {
  const size = palette.value.length;
  const unused = new Set(palette.value.keys());
  const sharing = [...runRanks.value].filter(
    ([run, rank]) => selectedNames.value.has(run) && !unused.delete(rank % size),
  );
  return new Map([...unused].map((rank, index) => [sharing[index]?.[0], rank]));
});

const chosenColors = computed(() => new Map(view.colors.value));

export const groupColor = (group: string): string => paletteColor(groupRanks.value.get(group) ?? 0);

export function runColor(name: string): string {
  const run = listedAs(name);
  if (!hasGroups.value)
    return (
      chosenColors.value.get(run) ??
      paletteColor(borrowedRanks.value.get(run) ?? runRanks.value.get(run) ?? 0)
    );
  const group = groupOf(run);
  return group === undefined ? "#bbbbbb" : groupColor(group);
}
