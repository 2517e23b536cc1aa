import type { ComponentChildren, RefObject } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

export function useSize(element: RefObject<HTMLElement | null>): { width: number; height: number } {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const observed = element.current;
    if (!observed) return;
    const measure = () => setSize({ width: observed.clientWidth, height: observed.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(observed);
    measure();
    return () => observer.disconnect();
  }, [element]);
  return size;
}

export interface Row {
  key: string;
  height: number;
}

interface Props<T extends Row> {
  rows: T[];
  class: string;
  /** Stays in view above the rows. */
  header?: ComponentChildren;
  /** Keeps the scroll position from one mounting to the next. */
  place?: { scrollTop: number };
  children: (row: T) => ComponentChildren;
}

/** A scrolling box that renders only the rows in view. */
export function VirtualList<T extends Row>({
  rows,
  class: name,
  header,
  place,
  children,
}: Props<T>) {
  const box = useRef<HTMLDivElement>(null);
  const { height } = useSize(box);
  const [scroll, setScroll] = useState(place?.scrollTop ?? 0);
  useLayoutEffect(() => {
    box.current?.scrollTo(0, scroll);
  }, []);
  if (place) place.scrollTop = scroll;
  const tops = useMemo(() => {
    const sums = [0];
    for (const row of rows) sums.push((sums.at(-1) ?? 0) + row.height);
    return sums;
  }, [rows]);

  const total = tops.at(-1) ?? 0;
  const top = Math.min(scroll, Math.max(0, total - height));
  const first = Math.max(0, tops.findIndex((edge) => edge > top) - 1);
  const beyond = tops.findIndex((edge) => edge >= top + height);
  return (
    <div
      ref={box}
      class={`virtual ${name}`}
      onScroll={(event) => setScroll(event.currentTarget.scrollTop)}
    >
      {header}
      <div class="virtual-rows" style={{ height: `${total}px` }}>
        {rows.slice(first, beyond < 0 ? undefined : beyond).map((row, index) => (
          <div key={row.key} style={{ top: `${tops[first + index]}px`, height: `${row.height}px` }}>
            {children(row)}
          </div>
        ))}
      </div>
    </div>
  );
}
