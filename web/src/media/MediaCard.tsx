import { signal } from "@preact/signals";
import { getJson, type Query } from "../api/client";
import type { MediaItem, MediaSeries } from "../api/types";
import { runColor } from "../state/colors";
import { useLive } from "../state/useLive";
import { Swatch } from "../ui/controls";
import { formatCount } from "../ui/format";
import { Percentiles, PrCurve, Ridges } from "./figures";
import { kindOf, type Tab } from "./tabs";

/** How many steps a tab draws at once. The others draw one, chosen by a slider. */
const STEPS_DRAWN: Partial<Record<Tab, number>> = { histograms: 25, distributions: 100 };

/** Where a tag's slider was moved, and in which run. Its other runs follow by step. */
const moved = signal<ReadonlyMap<string, { run: string; index: number; step?: number }>>(new Map());

interface Props {
  tab: Tab;
  run: string;
  tag: string;
}

const fetchSeries = async (query: Query, abort: AbortSignal): Promise<MediaSeries | undefined> =>
  (await getJson<{ series: MediaSeries[] }>("media", query, abort)).series[0];

function Body({ tab, run, tag, items }: Props & { items: MediaItem[] }) {
  const Drawn = { histograms: Ridges, distributions: Percentiles, pr_curves: PrCurve }[
    tab as string
  ];
  if (Drawn) return <Drawn items={items} color={runColor(run)} />;
  const [{ html, blob_keys: keys = [], step } = { step: 0 }] = items;
  // Safe: the server renders the Markdown, keeping any HTML in it as text.
  if (html !== undefined) return <div class="text" dangerouslySetInnerHTML={{ __html: html }} />;
  const urls = keys.map((key) => `api/v1/blob?partial=1&blob_key=${key}`);
  return (
    <div class={`samples ${tab}`}>
      {urls.map((url, sample) =>
        tab === "audio" ? (
          // biome-ignore lint/a11y/useMediaCaption: logged clips have none.
          <audio
            key={url}
            controls
            preload="none"
            src={url}
            aria-label={`${tag}, sample ${sample + 1}`}
          />
        ) : (
          // Keyed by place, so that the old image stays until the next has loaded.
          <a key={sample} href={url} target="_blank" rel="noreferrer">
            <img src={url} loading="lazy" alt={`${tag} at step ${step}, sample ${sample + 1}`} />
          </a>
        ),
      )}
    </div>
  );
}

export function MediaCard(props: Props) {
  const { tab, run, tag } = props;
  const limit = STEPS_DRAWN[tab];
  const slider = `${tab} ${tag}`;
  const place = limit ? undefined : moved.value.get(slider);
  const move = (index: number, step?: number) => {
    moved.value = new Map(moved.value).set(slider, { run, index, step });
  };
  const whole = { kind: kindOf(tab), run, tag, limit: limit ?? 1 };
  const chosen = place?.run === run ? { index: place.index } : { step_max: place?.step };
  const { data, error, isCurrent } = useLive({
    key: JSON.stringify([whole, chosen]),
    tags: [tag],
    runs: new Set([run]),
    async load(abort) {
      const follows = chosen.step_max !== undefined;
      const [shown, all] = await Promise.all([
        fetchSeries({ ...whole, ...chosen }, abort),
        follows ? fetchSeries({ ...whole, limit: 0 }, abort) : undefined,
      ]);
      if (chosen.index !== undefined && !abort.aborted) move(chosen.index, shown?.items[0]?.step);
      return {
        items: shown?.items ?? [],
        count: (all ?? shown)?.count ?? 0,
        last: (shown?.count ?? 0) - 1,
      };
    },
  });

  const step = data?.items[0]?.step;
  const empty =
    data?.last === -1
      ? "Nothing was logged by this step."
      : "This value cannot be read, or has the wrong shape.";
  return (
    <section class="card media" aria-label={`${tag} of ${run}`} aria-busy={!isCurrent}>
      <header>
        <h3 title={tag}>
          <bdi>{tag}</bdi>
        </h3>
        <Swatch color={runColor(run)} />
        <span class="name muted" title={run}>
          <bdi>{run}</bdi>
        </span>
      </header>
      {data?.items.length ? (
        <Body {...props} items={data.items} />
      ) : (
        <p class="muted">{error ?? (data ? empty : "Loading…")}</p>
      )}
      {!limit && data && (
        <div class="steps">
          <span class="muted">step {step === undefined ? "–" : formatCount(step)}</span>
          {data.count > 1 && (
            <input
              type="range"
              aria-label="Step"
              min={0}
              max={data.count - 1}
              value={chosen.index ?? data.last}
              onInput={(event) => move(event.currentTarget.valueAsNumber, place?.step)}
            />
          )}
        </div>
      )}
    </section>
  );
}
