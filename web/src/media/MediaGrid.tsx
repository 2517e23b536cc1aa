import { useMemo, useRef } from "preact/hooks";
import { getJson } from "../api/client";
import type { MediaSeries } from "../api/types";
import { matcher, selectedNames, selectionQuery } from "../state/selection";
import { kindOf, TAB_NAMES, type Tab } from "../state/tabs";
import { useLive } from "../state/useLive";
import { view } from "../state/view";
import { Blank } from "../ui/Blank";
import { naturally } from "../ui/format";
import { useSize, VirtualList } from "../ui/VirtualList";
import { MediaCard } from "./MediaCard";

const NARROWEST_CARD = 350;
const CARD_HEIGHT = 290;
const AUDIO_CARD_HEIGHT = 150;

/** A card for each tag and run, with a tag's runs side by side. */
export function MediaGrid({ tab }: { tab: Tab }) {
  const box = useRef<HTMLDivElement>(null);
  const { width } = useSize(box);
  const query = { ...selectionQuery.value, kind: kindOf(tab), limit: 0 };
  const { data, error } = useLive({
    key: JSON.stringify(query),
    tags: [],
    runs: selectedNames.value,
    load: (abort) => getJson<{ series: MediaSeries[] }>("media", query, abort),
  });
  const columns = Math.max(1, Math.floor((width - 24) / NARROWEST_CARD));
  const filter = view.tagFilter.value;
  const rows = useMemo(() => {
    const matches = matcher(filter);
    const cards = (data?.series ?? [])
      .filter(({ tag }) => matches(tag))
      .sort((a, b) => naturally(a.tag, b.tag));
    return Array.from({ length: Math.ceil(cards.length / columns) }, (_, row) => ({
      key: String(row),
      height: tab === "audio" ? AUDIO_CARD_HEIGHT : CARD_HEIGHT,
      cards: cards.slice(row * columns, (row + 1) * columns),
    }));
  }, [data, filter, columns, tab]);

  const whyEmpty = !data
    ? "Loading…"
    : data.series.length
      ? "No tag matches"
      : `${TAB_NAMES[tab]}: none in the selected runs`;
  return (
    <div ref={box} class="grid media-grid">
      {rows.length ? (
        <VirtualList class="grid-rows" rows={rows}>
          {({ cards }) => (
            <div
              class="cards"
              style={{ gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))` }}
            >
              {cards.map(({ run, tag }) => (
                <MediaCard key={`${run}\0${tag}`} tab={tab} run={run} tag={tag} />
              ))}
            </div>
          )}
        </VirtualList>
      ) : (
        <Blank title={error ?? whyEmpty} />
      )}
    </div>
  );
}
