/** The kinds of data that have a tab. */
import { computed } from "@preact/signals";
import { status } from "./catalog";
import { type View, view } from "./view";

export type Tab = View["tab"];

export const TAB_NAMES: Record<Tab, string> = {
  scalars: "Scalars",
  custom_scalars: "Custom",
  hparams: "HParams",
  histograms: "Histograms",
  distributions: "Distributions",
  images: "Images",
  audio: "Audio",
  text: "Text",
  pr_curves: "PR curves",
  graphs: "Graph",
  profiles: "Profile",
};

export const kindOf = (tab: Tab): string => (tab === "distributions" ? "histograms" : tab);

/** Scalars has the findings when there is nothing else; Profile tells how to record one. */
export const tabs = computed(() => {
  const kinds = status.value?.kinds.length ? status.value.kinds : ["scalars"];
  return (Object.keys(TAB_NAMES) as Tab[]).filter(
    (tab) => tab === "profiles" || kinds.includes(kindOf(tab)),
  );
});

export const currentTab = computed(() =>
  tabs.value.includes(view.tab.value) ? view.tab.value : (tabs.value[0] ?? "scalars"),
);

export const showsCharts = computed(() => ["scalars", "custom_scalars"].includes(currentTab.value));
