import { useState } from "preact/hooks";
import { lookUp, setView, toggled, view, withPair } from "../state/view";
import { TagPicker, Toggle } from "../ui/controls";
import { pandasLine, saveCsv, savePng } from "./download";
import { isLogY, type Scene } from "./scene";

function Bound({ tag, name, label }: { tag: string; name: "yMin" | "yMax"; label: string }) {
  const set = (value: number) =>
    setView({
      [name]: withPair(view[name].value, tag, Number.isFinite(value) ? value : undefined),
    });
  return (
    <input
      type="number"
      step="any"
      aria-label={label}
      placeholder={label}
      defaultValue={lookUp(view[name].value, tag)}
      onChange={(event) => set(event.currentTarget.valueAsNumber)}
    />
  );
}

interface Props {
  tag: string;
  scene: Scene;
  canvas: HTMLCanvasElement;
}

export function ChartOptions({ tag, scene, canvas }: Props) {
  const [told, setTold] = useState("");
  const overlays = lookUp(view.overlays.value, tag) ?? [];
  const toggleOverlay = (other: string) => {
    const changed = toggled(overlays, other).filter((one) => one !== tag);
    setView({ overlays: withPair(view.overlays.value, tag, changed.length ? changed : undefined) });
  };
  // The clipboard is closed to a page on plain HTTP that is not localhost, and to some frames.
  const copy = async () => {
    const line = pandasLine(tag, scene);
    try {
      await navigator.clipboard.writeText(line);
      setTold(`Copied: ${line}`);
    } catch {
      setTold(line);
    }
  };
  return (
    <fieldset class="chart-options" aria-label={`Options for ${tag}`}>
      <div>
        <Toggle
          label="Log y"
          on={isLogY(tag)}
          set={(on) => setView({ chartLogY: withPair(view.chartLogY.value, tag, on) })}
        />
        <Bound tag={tag} name="yMin" label="y from" />
        <Bound tag={tag} name="yMax" label="y to" />
      </div>
      <div>
        <TagPicker label="Add a tag to this chart" pick={toggleOverlay} />
        {overlays.map((other) => (
          <button
            key={other}
            type="button"
            aria-label={`Remove ${other}`}
            onClick={() => toggleOverlay(other)}
          >
            {other} ×
          </button>
        ))}
      </div>
      <div>
        <button
          type="button"
          onClick={() => saveCsv(tag, scene).catch((error) => setTold(String(error)))}
        >
          CSV
        </button>
        <button type="button" onClick={() => savePng(tag, scene, canvas)}>
          PNG
        </button>
        <button type="button" onClick={copy}>
          Copy pandas line
        </button>
      </div>
      {told && <output>{told}</output>}
    </fieldset>
  );
}
