import { signal } from "@preact/signals";
import { getJson } from "../api/client";
import type { MediaItem, MediaSeries } from "../api/types";
import { runColor } from "../state/colors";
import { kindOf, type Tab } from "../state/tabs";
import { useLive } from "../state/useLive";
import { Swatch } from "../ui/controls";
import { formatCount } from "../ui/format";
import { Percentiles, PrCurve, Ridges } from "./figures";

/** How many steps a tab draws at once. The others draw one, chosen by a slider. */
const STEPS_DRAWN: Partial<Record<Tab, number>> = { histograms: 25, distributions: 100 };

/** Where a tag's slider was moved, and in which run. Its other runs follow by step. */
const moved = signal<ReadonlyMap<string, { run: string; index: number; step?: number }>>(new Map());

interface Props {
  tab: Tab;
  run: string;
  tag: string;
}

/** A tiny image should show its pixels; a large one would lose its fine lines that way. */
function sharpenIfEnlarged({ currentTarget: image }: { currentTarget: HTMLImageElement }): void {
  image.classList.toggle(
    "enlarged",
    image.naturalWidth < image.width && image.naturalHeight < image.height,
  );
}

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
            <img
              src={url}
              loading="lazy"
              onLoad={sharpenIfEnlarged}
              alt={`${tag} at step ${step}, sample ${sample + 1}`}
            />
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
  const followLatest = () => {
    moved.value = new Map([...moved.value].filter(([key]) => key !== slider));
  };
  const whole = { kind: kindOf(tab), run, tag, limit: limit ?? 1 };
  const chosen = place?.run === run ? { index: place.index } : { step: place?.step };
  const { data, error, isCurrent } = useLive({
    key: JSON.stringify([whole, chosen]),
    tags: [tag],
    runs: new Set([run]),
    async load(abort) {
      const answer = await getJson<{ series: MediaSeries[] }>(
        "media",
        { ...whole, ...chosen },
        abort,
      );
      const [{ items, count, index = count - 1 } = { items: [], count: 0 }] = answer.series;
      if (chosen.index !== undefined && !abort.aborted) move(chosen.index, items[0]?.step);
      return { items, count, index };
    },
  });

  const step = data?.items[0]?.step;
  const empty =
    data?.index === -1
      ? "Nothing was logged by this step."
      : "This value is empty, unreadable or of the wrong shape.";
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
              value={chosen.index ?? data.index}
              onInput={({ currentTarget: { valueAsNumber: index } }) =>
                index === data.count - 1 ? followLatest() : move(index, place?.step)
              }
            />
          )}
        </div>
      )}
    </section>
  );
}
