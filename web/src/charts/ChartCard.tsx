import { computed, effect } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { groupQuery } from "../state/grouping";
import { highlighted } from "../state/selection";
import { type Live, useLive } from "../state/useLive";
import { setView, toggled, view } from "../state/view";
import { Swatch } from "../ui/controls";
import { IconButton } from "../ui/Icon";
import { useEscape } from "../ui/useEscape";
import { useSize } from "../ui/VirtualList";
import { ChartOptions } from "./ChartOptions";
import type { Curve } from "./curve";
import { Plot } from "./Plot";
import { Surface } from "./Surface";
import { hasPointsIn, makeScene, type Scene } from "./scene";
import { chartSource, setZoom, tagsOfChart, titleOfChart, xTag, zoomOf } from "./source";

function whyEmpty(tag: string, { data, error, isCurrent }: Live<Curve[]>): string | undefined {
  if (error) return error;
  if (data && hasPointsIn(data, zoomOf(tag))) return undefined;
  if (!data || !isCurrent) return "Loading…";
  if (!data.length)
    return groupQuery.value ? "No grouped run has this tag." : "No selected run has this tag.";
  if (zoomOf(tag)) return "No points in the zoomed range.";
  if (xTag()) return `These runs have no ${xTag()} at or before their steps.`;
  return view.logX.value ? "No points above zero, which a log axis needs." : "No points.";
}

function markFirstChart(scene: Scene): void {
  if (hasPointsIn(scene.lines, scene.x) && !performance.getEntriesByName("first-chart").length)
    performance.mark("first-chart");
}

/** What the lines alone do not say. */
function Legend({ tag, scene, withRuns }: { tag: string; scene: Scene; withRuns: boolean }) {
  const colors = new Map(scene.lines.map(({ name, color }) => [name, color]));
  const tags = tagsOfChart(tag);
  const isOneRun = colors.size === 1;
  return (
    <div class="legend">
      {withRuns &&
        [...colors].map(([name, color]) => (
          <span key={name}>
            <Swatch color={color} />
            {name}
          </span>
        ))}
      {tags.length > 1 &&
        tags.map((one) => {
          const line = scene.lines.find((candidate) => candidate.tag === one);
          return (
            <span key={one}>
              <svg viewBox="0 0 16 4" aria-hidden="true">
                <path
                  d="M0 2h16"
                  stroke={isOneRun ? line?.color : "currentColor"}
                  stroke-dasharray={line?.dash.join(" ")}
                />
              </svg>
              {one}
            </span>
          );
        })}
      {scene.lines.some(({ byOrder }) => byOrder) && (
        <span>logged at one step: drawn in order</span>
      )}
    </div>
  );
}

interface Props {
  tag: string;
  /** Roughly, in pixels: it decides how much detail is fetched. */
  width: number;
  isExpanded?: boolean;
}

export function ChartCard({ tag, width, isExpanded = false }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const size = useSize(frame);
  const [plot, setPlot] = useState<Plot | undefined>(undefined);
  const [drawn, setDrawn] = useState<{ scene: Scene } | undefined>(undefined);
  const [showsOptions, setShowsOptions] = useState(false);
  const live = useLive(chartSource(tag, width));
  const scene = useMemo(
    () => computed(() => live.data && makeScene(tag, live.data)),
    [tag, live.data],
  ).value;

  useLayoutEffect(() => {
    if (!canvas.current) return;
    const made = new Plot(canvas.current);
    setPlot(made);
    const stopHighlighting = effect(() => made.highlight(highlighted.value));
    return () => {
      stopHighlighting();
      made.destroy();
    };
  }, []);
  useLayoutEffect(() => {
    if (!scene || !size.width) return;
    plot?.show(scene, size.width, size.height, () => {
      markFirstChart(scene);
      setDrawn({ scene });
    });
  }, [plot, scene, size.width, size.height]);
  useEscape(showsOptions, () => setShowsOptions(false));

  const message = whyEmpty(tag, live);
  const title = titleOfChart(tag);
  const isPinned = view.pins.value.includes(tag);
  return (
    <section class="card" aria-label={title} aria-busy={!live.isCurrent || drawn?.scene !== scene}>
      <header>
        <h3 title={title}>
          <bdi>{title}</bdi>
        </h3>
        {zoomOf(tag) && (
          <button type="button" class="reset" onClick={() => setZoom(tag, undefined)}>
            Reset zoom
          </button>
        )}
        {title === tag && (
          <IconButton
            icon="pin"
            label="Pin"
            pressed={isPinned}
            onClick={() => setView({ pins: toggled(view.pins.value, tag) })}
          />
        )}
        <IconButton
          icon="more"
          label="Options"
          pressed={showsOptions}
          onClick={() => setShowsOptions(!showsOptions)}
        />
        <IconButton
          icon={isExpanded ? "close" : "expand"}
          label={isExpanded ? "Close" : "Full screen"}
          class="expand"
          onClick={() => setView({ expanded: isExpanded ? "" : tag })}
        />
      </header>
      {showsOptions && plot && scene && (
        <>
          <div class="backdrop" onPointerUp={() => setShowsOptions(false)} />
          <ChartOptions tag={tag} scene={scene} canvas={plot.canvas} />
        </>
      )}
      {scene && <Legend tag={tag} scene={scene} withRuns={isExpanded} />}
      <div ref={frame} class={message ? "plot blank" : "plot"}>
        <canvas ref={canvas} />
        {message ? (
          <p>{message}</p>
        ) : (
          plot && drawn && <Surface tag={tag} plot={plot} scene={drawn.scene} />
        )}
      </div>
    </section>
  );
}
