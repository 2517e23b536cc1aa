import { signal } from "@preact/signals";
import type { FunctionComponent } from "preact";
import { Blank } from "./Blank";

const Unavailable = () => (
  <Blank title="This view could not be fetched">
    <button type="button" onClick={() => location.reload()}>
      Reload
    </button>
  </Blank>
);

/** A component whose code is fetched when it is first shown. */
export function lazy<Props extends object>(
  load: () => Promise<FunctionComponent<Props>>,
): FunctionComponent<Props> {
  const loaded = signal<FunctionComponent<Props> | undefined>(undefined);
  let isStarted = false;
  return (props) => {
    if (!isStarted)
      load()
        .catch(() => Unavailable)
        .then((component) => {
          loaded.value = component;
        });
    isStarted = true;
    const Loaded = loaded.value;
    return Loaded ? <Loaded {...props} /> : <Blank title="Loading…" />;
  };
}
