/** The comparison table's columns of hyperparameters. */
// biome-ignore-all lint/a11y/useSemanticElements: the table's rows are virtual.
// biome-ignore-all lint/a11y/useFocusableInteractive: a table's headers take no focus.
import { computed } from "@preact/signals";
import { differingNames, hparamOf, hparams } from "../state/hparams";
import { lookUp, setView, view, withPair } from "../state/view";
import { compareValues, formatHparam } from "./hparamValues";
import { SortButton } from "./SortButton";

/** Those that differ, unless none does or all are asked for. A filter always stays in sight. */
export const hparamColumns = computed(() => {
  const all = hparams.value?.hparams.map(({ name }) => name) ?? [];
  const shown = view.allHparams.value || !differingNames.value.length ? all : differingNames.value;
  return [...new Set([...shown, ...view.hparamFilters.value.map(([name]) => name)])];
});

/** Runs without the value come last, whichever the direction. */
export function sortByHparam(runs: string[], name: string, reversed: boolean): string[] {
  return runs.sort((a, b) => {
    const [left, right] = [hparamOf(a, name), hparamOf(b, name)];
    if (left === undefined || right === undefined)
      return Number(left === undefined) - Number(right === undefined);
    return compareValues(left, right) * (reversed ? -1 : 1);
  });
}

export const HparamHeader = ({ name }: { name: string }) => (
  <div role="columnheader" class="hparam" title={name}>
    <SortButton tag={name} field="hparam" label={name} />
    <input
      type="search"
      aria-label={`Filter by ${name}`}
      placeholder="filter"
      title="A value, a regex, >0.1, or 1..5"
      value={lookUp(view.hparamFilters.value, name) ?? ""}
      onInput={({ currentTarget: { value } }) =>
        setView({ hparamFilters: withPair(view.hparamFilters.value, name, value || undefined) })
      }
    />
  </div>
);

export const HparamCell = ({ run, name }: { run: string; name: string }) => (
  <div role="cell" class="hparam" title={String(hparamOf(run, name) ?? "")}>
    <span class="name">{formatHparam(hparamOf(run, name))}</span>
  </div>
);
