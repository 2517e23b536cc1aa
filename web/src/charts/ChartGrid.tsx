import { useMemo, useRef } from "preact/hooks";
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

interface GridRow extends Row {
  group: string;
  tags: string[];
  isHeading: boolean;
}

function layOut(tags: string[], pins: string[], collapsed: string[], columns: number): GridRow[] {
  const groups = new Map<string, string[]>([
    [PINNED, pins],
    [UNPREFIXED, []],
  ]);
  for (const tag of tags) {
    const group = tag.slice(0, Math.max(0, tag.indexOf("/"))) || UNPREFIXED;
    if (!groups.get(group)?.push(tag)) groups.set(group, [tag]);
  }
  const rows: GridRow[] = [];
  for (const [group, members] of groups) {
    if (members.length)
      rows.push({ key: group, height: HEADING_HEIGHT, group, tags: members, isHeading: true });
    for (let first = 0; first < members.length && !collapsed.includes(group); first += columns) {
      const inRow = members.slice(first, first + columns);
      rows.push({
        key: `${group}/${first}`,
        height: CARD_HEIGHT,
        group,
        tags: inRow,
        isHeading: false,
      });
    }
  }
  return rows;
}

const Heading = ({ group, tags }: GridRow) => (
  <h2 class="group">
    <button
      type="button"
      aria-expanded={!view.collapsed.value.includes(group)}
      onClick={() => setView({ collapsed: toggled(view.collapsed.value, group) })}
    >
      <Icon name="chevron" />
      {group.replace(/^\//, "")}
      <span class="count">{tags.length}</span>
    </button>
  </h2>
);

export function ChartGrid() {
  const box = useRef<HTMLDivElement>(null);
  const { width } = useSize(box);
  const columns = Math.max(1, Math.floor((width - 24) / NARROWEST_CARD));
  const [tags, collapsed] = [listedTags.value, view.collapsed.value];
  const [pins, isSearching] = [view.pins.value, view.tagFilter.value !== ""];
  const rows = useMemo(
    () => (isSearching ? layOut(tags, [], [], columns) : layOut(tags, pins, collapsed, columns)),
    [tags, pins, collapsed, columns, isSearching],
  );
  return (
    <div ref={box} class="grid">
      {width > 0 && (
        <VirtualList class="grid-rows" rows={rows}>
          {(row) =>
            row.isHeading ? (
              <Heading {...row} />
            ) : (
              <div
                class="cards"
                style={{ gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))` }}
              >
                {row.tags.map((tag) => (
                  <ChartCard key={tag} tag={tag} width={width / columns} />
                ))}
              </div>
            )
          }
        </VirtualList>
      )}
    </div>
  );
}

/** Takes the whole window below the toolbar, whose controls still apply to it. */
export function ExpandedChart({ tag }: { tag: string }) {
  const box = useRef<HTMLDivElement>(null);
  const { width } = useSize(box);
  useEscape(true, () => setView({ expanded: "" }));
  return (
    <div ref={box} class="expanded">
      {width > 0 && <ChartCard key={tag} tag={tag} width={width} isExpanded />}
    </div>
  );
}
