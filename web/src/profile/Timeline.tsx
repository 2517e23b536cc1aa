import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Query } from "../api/client";
import { theme } from "../state/colors";
import type { Range } from "../state/view";
import { formatCount } from "../ui/format";
import { scale } from "../ui/scale";
import { useSize } from "../ui/VirtualList";
import { formatMicroseconds, type Lanes, useProfile } from "./api";
import { blockAt, LABEL_WIDTH, paintTimeline } from "./paintTimeline";

const SHORTEST_DRAG = 4;
const SHORTEST_RANGE_US = 0.1;
/** How much each moves the middle, and scales the width. */
const MOVES = {
  "←": { label: "Earlier", key: "ArrowLeft", by: -0.4, times: 1 },
  "→": { label: "Later", key: "ArrowRight", by: 0.4, times: 1 },
  "−": { label: "Zoom out", key: "-", by: 0, times: 2.5 },
  "+": { label: "Zoom in", key: "+", by: 0, times: 0.4 },
};

export function Timeline({ query, length }: { query: Query; length: number }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { width } = useSize(canvas);
  const [range, setRange] = useState<Range>([0, length]);
  const [drag, setDrag] = useState<Range | undefined>(undefined);
  const [told, setTold] = useState("");
  const [from, to] = range;
  const pixels = Math.max(1, Math.ceil((width - LABEL_WIDTH) / 100)) * 100;
  const { data, error, isCurrent } = useProfile<Lanes>("profile/timeline", {
    ...query,
    from_us: from,
    to_us: to,
    pixels,
  });
  useLayoutEffect(() => {
    if (canvas.current && data && width) paintTimeline(canvas.current, data, range, width);
  }, [data, range, width, theme.value]);

  const timeAt = scale([LABEL_WIDTH, width], from, to);
  const show = (start: number, end: number) => {
    const size = Math.min(length, Math.max(end - start, SHORTEST_RANGE_US));
    const first = Math.max(0, Math.min(start, length - size));
    setRange([first, first + size]);
  };
  const zoom = (around: number, times: number) =>
    show(around - (around - from) * times, around + (to - around) * times);
  const move = ({ by, times }: { by: number; times: number }) =>
    by ? show(from + by * (to - from), to + by * (to - from)) : zoom((from + to) / 2, times);
  const hover = ({ offsetX, offsetY }: PointerEvent) => {
    if (drag) setDrag([drag[0], offsetX]);
    const [, duration, , type = -1, count = 0] =
      (data && blockAt(data, timeAt(offsetX), offsetY, (to - from) / pixels)) ?? [];
    const name = data?.types[type]?.name;
    setTold(
      name
        ? `${formatMicroseconds(duration)} · ${count > 1 ? `${formatCount(count)} spans, the longest ` : ""}${name}`
        : "",
    );
  };
  return (
    <section class="card timeline" aria-label="Timeline" aria-busy={!isCurrent}>
      <header>
        <h2>Timeline</h2>
        {Object.entries(MOVES).map(([sign, how]) => (
          <button key={sign} type="button" aria-label={how.label} onClick={() => move(how)}>
            {sign}
          </button>
        ))}
        <button type="button" onClick={() => show(0, length)}>
          All
        </button>
        <output class={told ? "name" : "name muted"}>
          {error ??
            (told || `${formatMicroseconds(to - from)}. Drag to zoom, or use Ctrl and the wheel.`)}
        </output>
      </header>
      <div class="lanes">
        <canvas
          ref={canvas}
          tabIndex={0}
          onPointerDown={(event) => {
            event.currentTarget.setPointerCapture(event.pointerId);
            setDrag([event.offsetX, event.offsetX]);
          }}
          onPointerMove={hover}
          onPointerLeave={() => setTold("")}
          onPointerCancel={() => setDrag(undefined)}
          onPointerUp={() => {
            if (drag && Math.abs(drag[1] - drag[0]) >= SHORTEST_DRAG)
              show(timeAt(Math.min(...drag)), timeAt(Math.max(...drag)));
            setDrag(undefined);
          }}
          onDblClick={() => show(0, length)}
          onWheel={(event) => {
            if (!event.ctrlKey && !event.metaKey) return;
            event.preventDefault();
            zoom(timeAt(event.offsetX), event.deltaY > 0 ? 1.25 : 0.8);
          }}
          onKeyDown={(event) => {
            const how = Object.values(MOVES).find(({ key }) => key === event.key);
            if (how) move(how);
          }}
        />
        {drag && (
          <div
            class="dragged"
            style={{ left: `${Math.min(...drag)}px`, width: `${Math.abs(drag[1] - drag[0])}px` }}
          />
        )}
      </div>
      {data && data.lane_count > data.lanes.length && (
        <p class="muted">{data.lane_count - data.lanes.length} quieter threads are not drawn.</p>
      )}
    </section>
  );
}
