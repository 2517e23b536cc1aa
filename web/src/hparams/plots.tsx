/** Trials as lines across all axes, and as points against one. */
import { useRef } from "preact/hooks";
import type { Trial } from "../api/types";
import { formatHparam } from "../compare/hparamValues";
import { own } from "../state/hparams";
import { highlighted } from "../state/selection";
import { formatValue } from "../ui/format";
import { pointList, scale } from "../ui/scale";
import { useSize } from "../ui/VirtualList";
import type { Axis } from "./axis";

const LONGEST_LABEL = 16;
const NARROWEST_COLUMN = 110;

export interface Mark {
  trial: Trial;
  /** Of the chosen metric; NaN if it has none. */
  value: number;
  color: string;
  isFilteredOut: boolean;
}

interface Props {
  marks: Mark[];
  axes: Axis[];
  metric: Axis;
}

const shorten = (label: string): string =>
  label.length > LONGEST_LABEL ? `…${label.slice(1 - LONGEST_LABEL)}` : label;

function behaviour({ trial, value, color, isFilteredOut }: Mark) {
  const isLit = highlighted.value !== undefined && trial.runs.includes(highlighted.value);
  return {
    class: `trial${isFilteredOut ? " out" : ""}${isLit ? " lit" : ""}`,
    style: { color, strokeDasharray: Number.isFinite(value) ? "" : "3 4" },
    onPointerEnter: () => {
      highlighted.value = trial.run;
    },
    onPointerLeave: () => {
      highlighted.value = undefined;
    },
  };
}

const Description = ({
  mark: { trial, value },
  axes,
  metric,
}: Omit<Props, "marks"> & { mark: Mark }) => (
  <title>
    {[
      trial.run,
      ...axes.map(({ name }) => `${name}: ${formatHparam(own(trial.hparams, name))}`),
      `${metric.name}: ${formatValue(value)}`,
    ].join("\n")}
  </title>
);

export function ParallelCoordinates({ marks, axes, metric }: Props) {
  const box = useRef<HTMLElement>(null);
  const all = [...axes, metric];
  const [width, height] = [Math.max(useSize(box).width - 8, all.length * NARROWEST_COLUMN), 250];
  const x = (index: number) => ((index + 0.5) * width) / all.length;
  const y = scale([0, 1], height - 8, 28);
  return (
    <section ref={box} class="card parallel" aria-label="Parallel coordinates">
      <svg
        class="figure"
        role="img"
        aria-label="A line for each trial"
        width={width}
        height={height}
      >
        {marks.map((mark) => (
          <polyline
            key={mark.trial.run}
            {...behaviour(mark)}
            points={pointList([
              ...axes.map((axis, i) => [x(i), y(axis.place(own(mark.trial.hparams, axis.name)))]),
              [x(axes.length), y(metric.place(mark.value))],
            ])}
          >
            <Description mark={mark} axes={axes} metric={metric} />
          </polyline>
        ))}
        {all.map((axis, index) => (
          <g key={axis} class="axis" transform={`translate(${x(index)})`}>
            <path d={`M0 ${y(0)}V${y(1)}`} />
            <text class="heading" y={18} text-anchor="middle">
              {shorten(axis.name)}
            </text>
            {axis.ticks.map(({ at, label }) => (
              <text key={at} x={-5} y={y(at) + 3} text-anchor="end">
                {shorten(label)}
              </text>
            ))}
          </g>
        ))}
      </svg>
    </section>
  );
}

export function Scatter({ marks, axes, metric, axis }: Props & { axis: Axis }) {
  const [x, y] = [scale([0, 1], 50, 325), scale([0, 1], 150, 4)];
  const stride = Math.ceil(axis.ticks.length / 6);
  return (
    <section class="card" aria-label={`${metric.name} against ${axis.name}`}>
      <header>
        <h3>
          <bdi>{axis.name}</bdi>
        </h3>
      </header>
      <svg class="figure" role="img" aria-label="A point for each trial" viewBox="0 0 340 174">
        {axis.ticks.map(({ at, label }, index) => (
          <g key={at}>
            <path class="rule" d={`M${x(at)} ${y(0)}V${y(1)}`} />
            <text x={x(at)} y={y(0) + 14} text-anchor="middle">
              {index % stride ? "" : shorten(label)}
            </text>
          </g>
        ))}
        {metric.ticks.map(({ at, label }) => (
          <g key={at}>
            <path class="rule" d={`M${x(0)} ${y(at)}H${x(1)}`} />
            <text x={x(0) - 6} y={y(at) + 3} text-anchor="end">
              {label}
            </text>
          </g>
        ))}
        {marks.map((mark) => {
          const cx = x(axis.place(own(mark.trial.hparams, axis.name)));
          const cy = y(metric.place(mark.value));
          return (
            Number.isFinite(cx + cy) && (
              <circle key={mark.trial.run} {...behaviour(mark)} cx={cx} cy={cy} r={3.5}>
                <Description mark={mark} axes={axes} metric={metric} />
              </circle>
            )
          );
        })}
      </svg>
    </section>
  );
}
