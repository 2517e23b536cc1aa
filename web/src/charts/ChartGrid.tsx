import { useEffect, useMemo, useRef } from "preact/hooks";
import { setView, toggled, view } from "../state/view";
import { Icon } from "../ui/Icon";
import { useEscape } from "../ui/useEscape";
import { type Row, useSize, VirtualList } from "../ui/VirtualList";
import { ChartCard } from "./ChartCard";
import { listedTags } from "./listed";

const NARROWEST_CARD = 350;
const HEADING_HEIGHT = 34;
const CARD_HEIGHT = 244;
/** No prefix contains a slash, so these cannot be mistaken for one. */
const PINNED = "/pinned";
const UNPREFIXED = "/scalars";

interface Group {
  name: string;
  tags: string[];
  startsClosed?: boolean;
}

const isClosed = ({ name, startsClosed = false }: Group, toggles: string[]): boolean =>
  toggles.includes(name) !== startsClosed;

/** Headings, or the charts under them. */
interface GridRow extends Row {
  headings?: Group[];
  charts?: { key: string; tag: string }[];
}

/** Where the grid was, while a chart is expanded. */
const place = { scrollTop: 0, expanded: "" };

function groupTags(tags: string[], pins: string[]): Group[] {
  const groups = new Map<string, string[]>([
    [PINNED, pins],
    [UNPREFIXED, []],
  ]);
  for (const tag of tags) {
    const name = tag.slice(0, Math.max(0, tag.indexOf("/"))) || UNPREFIXED;
    if (!groups.get(name)?.push(tag)) groups.set(name, [tag]);
  }
  return [...groups].flatMap(([name, members]) =>
    members.length ? [{ name, tags: members }] : [],
  );
}

/** Small groups stand side by side while they fit in one row. */
function layOut(groups: Group[], collapsed: string[], columns: number): GridRow[] {
  const shelves: Group[][] = [];
  let room = 0;
  for (const group of groups) {
    const needed = isClosed(group, collapsed) ? columns + 1 : group.tags.length;
    if (needed > room) {
      shelves.push([]);
      room = columns;
    }
    shelves.at(-1)?.push(group);
    room -= needed;
  }
  return shelves.flatMap((headings) => {
    const key = headings[0]?.name ?? "";
    const charts = headings.some((group) => isClosed(group, collapsed))
      ? []
      : headings.flatMap(({ name, tags }) => tags.map((tag) => ({ key: `${name}/${tag}`, tag })));
    const rows: GridRow[] = [{ key, height: HEADING_HEIGHT, headings }];
    for (let first = 0; first < charts.length; first += columns)
      rows.push({
        key: `${key}/${first}`,
        height: CARD_HEIGHT,
        charts: charts.slice(first, first + columns),
      });
    return rows;
  });
}

const Heading = ({ group, group: { name, tags }, span }: { group: Group; span: number }) => (
  <h2 class="group" style={{ gridColumn: `span ${span}` }}>
    <button
      type="button"
      aria-expanded={!isClosed(group, view.collapsed.value)}
      onClick={() => setView({ collapsed: toggled(view.collapsed.value, name) })}
    >
      <Icon name="chevron" />
      {name.replace(/^\//, "")}
      <span class="count">{tags.length}</span>
    </button>
  </h2>
);

/** Without `groups`, the listed tags by their prefixes. */
export function ChartGrid({ groups }: { groups?: Group[] }) {
  const box = useRef<HTMLDivElement>(null);
  const { width } = useSize(box);
  const columns = Math.max(1, Math.floor((width - 24) / NARROWEST_CARD));
  const [tags, collapsed] = [listedTags.value, view.collapsed.value];
  const [pins, isSearching] = [view.pins.value, view.tagFilter.value !== ""];
  const rows = useMemo(
    () => layOut(groups ?? groupTags(tags, isSearching ? [] : pins), collapsed, columns),
    [groups, tags, pins, collapsed, columns, isSearching],
  );
  useEffect(() => {
    if (!width || !place.expanded) return;
    const selector = `[aria-label="${CSS.escape(place.expanded)}"] .expand`;
    box.current?.querySelector<HTMLElement>(selector)?.focus({ preventScroll: true });
    place.expanded = "";
  }, [width]);
  return (
    <div ref={box} class="grid">
      {width > 0 && (
        <VirtualList class="grid-rows" rows={rows} place={place}>
          {({ headings, charts }) => (
            <div
              class="cards"
              style={{ gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))` }}
            >
              {headings?.map((group) => (
                <Heading
                  key={group.name}
                  group={group}
                  span={Math.min(columns, group.tags.length)}
                />
              ))}
              {charts?.map(({ key, tag }) => (
                <ChartCard key={key} tag={tag} width={width / columns} />
              ))}
            </div>
          )}
        </VirtualList>
      )}
    </div>
  );
}

/** Takes the whole window below the toolbar, whose controls still apply to it. */
export function ExpandedChart({ tag }: { tag: string }) {
  const box = useRef<HTMLDivElement>(null);
  const { width } = useSize(box);
  place.expanded = tag;
  useEscape(true, () => setView({ expanded: "" }));
  return (
    <div ref={box} class="expanded">
      {width > 0 && <ChartCard key={tag} tag={tag} width={width} isExpanded />}
    </div>
  );
}
