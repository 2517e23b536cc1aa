import { useMemo } from "preact/hooks";
import { matcher } from "../state/selection";
import { view } from "../state/view";
import { Blank } from "../ui/Blank";
import { ChartGrid } from "./ChartGrid";
import { chartKey, layout } from "./layout";

export function CustomCharts() {
  const [categories, filter] = [layout.value?.category, view.tagFilter.value];
  const groups = useMemo(() => {
    const matches = matcher(filter);
    return (categories ?? [])
      .map(({ title, chart, closed }) => ({
        name: title,
        startsClosed: closed,
        tags: chart.map((one) => chartKey(title, one.title)).filter(matches),
      }))
      .filter(({ tags }) => tags.length);
  }, [categories, filter]);
  if (groups.length) return <ChartGrid groups={groups} />;
  return (
    <Blank
      title={!layout.value ? "Loading…" : filter ? "No chart matches" : "The layout has no charts"}
    />
  );
}
