import { getJson } from "../api/client";
import type { GraphName, GraphNode } from "../api/types";
import { selectedNames, selectionQuery } from "../state/selection";
import { useLive } from "../state/useLive";
import { setView, view } from "../state/view";
import { Blank } from "../ui/Blank";
import { Choice } from "../ui/controls";
import { Diagram } from "./Diagram";

const labelOf = ({ run, tag }: GraphName): string =>
  tag === "__run_graph__" ? run : `${run} · ${tag}`;

function Graph({ run, tag }: GraphName) {
  const { data, error } = useLive({
    key: "",
    tags: [tag],
    runs: new Set([run]),
    load: (abort) => getJson<{ nodes: GraphNode[] }>("graph", { run, tag }, abort),
  });
  if (!data) return <Blank title={error ?? "Loading…"} />;
  if (data.nodes.length) return <Diagram nodes={data.nodes} />;
  return (
    <Blank title="This graph has no nodes">
      <p>
        A TensorFlow trace holds a graph only if a <code>tf.function</code> is first called between{" "}
        <code>trace_on()</code> and <code>trace_export()</code>.
      </p>
    </Blank>
  );
}

export function GraphTab() {
  const query = selectionQuery.value;
  const { data, error } = useLive({
    key: JSON.stringify(query),
    tags: [],
    runs: selectedNames.value,
    load: (abort) => getJson<{ graphs: GraphName[] }>("graphs", query, abort),
  });
  const graphs = data?.graphs ?? [];
  const shown =
    graphs.find((one) => labelOf(one) === view.graph.value) ??
    graphs.find(({ tag }) => tag === "keras") ??
    graphs[0];
  if (!shown)
    return <Blank title={error ?? (data ? "Graph: none in the selected runs" : "Loading…")} />;
  return (
    <>
      <div class="toolbar">
        <Choice
          label="Graph to show"
          value={labelOf(shown)}
          options={Object.fromEntries(graphs.map((one) => [labelOf(one), labelOf(one)]))}
          set={(graph) => setView({ graph })}
        />
      </div>
      <Graph key={labelOf(shown)} {...shown} />
    </>
  );
}
