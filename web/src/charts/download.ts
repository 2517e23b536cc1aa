/** Ways to take a chart's data or picture elsewhere. */
import { encode, getBlob, type Query } from "../api/client";
import { groupQuery } from "../state/grouping";
import { selectionQuery } from "../state/selection";

import type { Scene } from "./scene";
import { axisQuery, tagsOfChart, titleOfChart, zoomOf } from "./source";

const MOST_LEGEND_ROWS = 20;

/** The route and query for all the points behind the chart, unreduced. */
function csvRequest(tag: string, scene: Scene): [string, Query] {
  const zoom = zoomOf(tag);
  const common = { format: "csv", tag: tagsOfChart(tag), ...selectionQuery.value };
  if (groupQuery.value)
    return [
      "aggregate",
      {
        ...common,
        ...groupQuery.value,
        ...axisQuery(),
        x_min: zoom?.[0],
        x_max: zoom?.[1],
      },
    ];
  if (!zoom || scene.lines.some(({ byOrder }) => byOrder)) return ["scalars", common];
  const steps =
    scene.xKind === "step"
      ? [Math.ceil(zoom[0]), Math.floor(zoom[1])]
      : scene.lines
          .flatMap(({ samples }) => samples.filter(({ x }) => x >= zoom[0] && x <= zoom[1]))
          .flatMap(({ step = 0, count }) => [step - count + 1, step])
          .sort((a, b) => a - b);
  return ["scalars", { ...common, step_min: steps[0], step_max: steps.at(-1) }];
}

export function pandasLine(tag: string, scene: Scene): string {
  const [route, query] = csvRequest(tag, scene);
  const url = new URL(`api/v1/${route}?${encode(query)}`, location.href);
  return `pd.read_csv("${url}", float_precision="round_trip")`;
}

function save(blob: Blob, name: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = name.replaceAll("/", "_");
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export async function saveCsv(tag: string, scene: Scene): Promise<void> {
  save(await getBlob(...csvRequest(tag, scene)), `${titleOfChart(tag)}.csv`);
}

/** Adds what the page shows around a chart: a background, the title and a legend. */
export function savePng(tag: string, scene: Scene, chart: HTMLCanvasElement): void {
  const [margin, rowHeight] = [12, 17];
  const legend = scene.lines.slice(0, MOST_LEGEND_ROWS);
  const legendTop = margin + rowHeight + chart.clientHeight + rowHeight;
  const scale = chart.width / chart.clientWidth;
  const picture = document.createElement("canvas");
  picture.width = (chart.clientWidth + 2 * margin) * scale;
  picture.height = (legendTop + legend.length * rowHeight) * scale;
  const context = picture.getContext("2d");
  if (!context) return;

  const style = getComputedStyle(chart);
  context.fillStyle = style.getPropertyValue("--surface");
  context.fillRect(0, 0, picture.width, picture.height);
  context.scale(scale, scale);
  context.drawImage(chart, margin, margin + rowHeight, chart.clientWidth, chart.clientHeight);
  context.fillStyle = style.color;
  context.font = `12px ${style.fontFamily}`;
  context.fillText(tagsOfChart(tag).join(", "), margin, margin + 10);
  context.lineWidth = 2;
  legend.forEach(({ label, color, dash }, index) => {
    const y = legendTop + index * rowHeight;
    context.strokeStyle = color;
    context.setLineDash(dash);
    context.stroke(new Path2D(`M${margin} ${y - 4}h18`));
    context.fillText(label, margin + 24, y);
  });
  picture.toBlob((blob) => blob && save(blob, `${titleOfChart(tag)}.png`));
}
