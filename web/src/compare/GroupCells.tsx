/** A group's row in the comparison table: the mean and deviation of its runs' figures. */
// biome-ignore-all lint/a11y/useSemanticElements: the table's rows are virtual.
import { groupOf } from "../state/grouping";
import { formatValue } from "../ui/format";
import { goalOf } from "./columns";
import { cellKey, FIELDS, read, type Summaries } from "./summaries";

/** The runs of each group, in the order of each one's first run. */
export function groupRuns(runs: string[]): [string, string[]][] {
  const groups = new Map<string, string[]>();
  for (const run of runs) {
    const group = groupOf(run);
    if (group !== undefined && !groups.get(group)?.push(run)) groups.set(group, [run]);
  }
  return [...groups];
}

export const GroupCell = ({
  runs,
  tag,
  data,
}: {
  runs: string[];
  tag: string;
  data: Summaries;
}) => (
  <div role="cell" class="column">
    {FIELDS.map((field) => {
      const values = runs.flatMap(
        (run) => read(data.get(cellKey(run, tag)), field, goalOf(tag))?.value ?? [],
      );
      const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
      const squares = values.reduce((sum, value) => sum + (value - mean) ** 2, 0);
      const deviation = Math.sqrt(squares / (values.length - 1));
      return (
        <span key={field}>
          {values.length ? formatValue(mean, 4) : "–"}{" "}
          {deviation > 0 && <small>± {formatValue(deviation, 2)}</small>}
        </span>
      );
    })}
  </div>
);
