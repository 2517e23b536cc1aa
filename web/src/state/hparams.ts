/** The hyperparameters of runs, once something on the page needs them. */
import { computed } from "@preact/signals";
import { getJson } from "../api/client";
import type { Hparams, HparamValue, Trial } from "../api/types";
import { status } from "./catalog";
import { onDemand } from "./onDemand";
import { view } from "./view";

export const hasHparams = computed(() => status.value?.kinds.includes("hparams") ?? false);

export const hparams = onDemand(
  () =>
    hasHparams.value &&
    (view.table.value ||
      view.hparamUse.value !== "off" ||
      view.tab.value === "hparams" ||
      status.value?.kinds[0] === "hparams"),
  ["_hparams_/session_start_info"],
  () => getJson<Hparams>("hparams", { metrics: 0 }),
);

export const trialOfRun = computed(
  () =>
    new Map(
      hparams.value?.trials.flatMap((trial) =>
        trial.runs.map((run): [string, Trial] => [run, trial]),
      ),
    ),
);

export const differingNames = computed(
  () => hparams.value?.hparams.flatMap(({ name, differs }) => (differs ? [name] : [])) ?? [],
);

/** A name may be "constructor". */
export const own = <T>(values: Record<string, T> | undefined, name: string): T | undefined =>
  values && Object.hasOwn(values, name) ? values[name] : undefined;

export const hparamOf = (run: string, name: string): HparamValue | undefined =>
  own(trialOfRun.value.get(run)?.hparams, name);
