import { FindingList, WithCode } from "../findings/Findings";
import { findings } from "../state/catalog";
import { setView, view } from "../state/view";
import { Blank } from "../ui/Blank";
import { Choice } from "../ui/controls";
import { plural } from "../ui/format";
import { type Capture, type Overview, progress, useProfile } from "./api";
import { RankBars, StepBars } from "./Bars";
import { OpsTable } from "./OpsTable";
import { Timeline } from "./Timeline";

const MOST_ROWS = 300;

interface Listing {
  profiles: Capture[];
  newest: string | null;
  how_to_record: string;
}

const optionsOf = (names: string[]) => Object.fromEntries(names.map((name) => [name, name]));

const HowToRecord = ({ listing, run }: { listing: Listing; run?: string }) => (
  <>
    <FindingList
      shown={
        findings.value?.filter(
          ({ code, runs }) => code.startsWith("profile_") && (!run || runs.includes(run)),
        ) ?? []
      }
    />
    <pre class="recipe">{listing.how_to_record}</pre>
  </>
);

function StepBound({ name, label }: { name: "firstStep" | "lastStep"; label: string }) {
  return (
    <input
      type="number"
      class="step-bound"
      aria-label={label}
      placeholder={label}
      value={view[name].value}
      onChange={(event) => setView({ [name]: event.currentTarget.value })}
    />
  );
}

function Controls({ ids, id, overview }: { ids: string[]; id: string; overview?: Overview }) {
  const { devices = [], models = [] } = overview ?? {};
  const wholeRange = { firstStep: "", lastStep: "" };
  return (
    <div class="toolbar profile-controls">
      <Choice
        label="Capture"
        value={id}
        options={optionsOf(ids)}
        set={(profile) => setView({ profile, device: "", model: "", ...wholeRange })}
      />
      {devices.length > 1 && (
        <Choice
          label="Device"
          value={overview?.device ?? ""}
          options={optionsOf(devices)}
          set={(device) => setView({ device })}
        />
      )}
      {models.length > 1 && (
        <Choice
          label="Model"
          value={String(overview?.model)}
          options={Object.fromEntries(
            models.map(({ model, steps }) => [
              model,
              `Model ${model}, ${plural(steps, "iteration")}`,
            ]),
          )}
          set={(model) => setView({ model, ...wholeRange })}
        />
      )}
      <StepBound name="firstStep" label="From step" />
      <StepBound name="lastStep" label="To step" />
      {ids.length > 1 && (
        <Choice
          label="Compare with"
          value={view.baseline.value}
          options={{ "": "Compare with…", ...optionsOf(ids.filter((other) => other !== id)) }}
          set={(baseline) => setView({ baseline })}
        />
      )}
    </div>
  );
}

function Report({ listing, capture }: { listing: Listing; capture: Capture }) {
  const ids = listing.profiles.map(({ id }) => id);
  const subject = { id: capture.id, device: view.device.value || undefined };
  const query = {
    ...subject,
    model: view.model.value || undefined,
    step_min: view.firstStep.value || undefined,
    step_max: view.lastStep.value || undefined,
  };
  const baseline = ids.find((id) => id === view.baseline.value && id !== capture.id);
  const { data, error, isCurrent } = useProfile<Overview>("profile", {
    ...query,
    baseline,
    limit: MOST_ROWS,
  });
  const ranks = listing.profiles.filter(({ recording }) => recording === capture.recording).length;
  const overview = data?.id === capture.id && (isCurrent || !progress.value) ? data : undefined;
  return (
    <>
      <Controls ids={ids} id={capture.id} overview={overview} />
      {!overview ? (
        <Blank title={error ? "This profile cannot be shown" : "Reading the profile…"}>
          {error ? <p>{error}</p> : <progress value={progress.value} />}
        </Blank>
      ) : !overview.op_count && !overview.step_count ? (
        <Blank title={overview.verdict.summary}>
          <HowToRecord listing={listing} run={capture.run} />
        </Blank>
      ) : (
        <div class="profile">
          <section class="card verdict" aria-label="Verdict">
            <h2>{overview.verdict.summary}</h2>
            <p>
              <WithCode text={overview.verdict.advice} />
            </p>
            {overview.notes.map((note) => (
              <p key={note} class="muted">
                {note}
              </p>
            ))}
          </section>
          {overview.steps.length > 0 && <StepBars overview={overview} />}
          {(ranks > 1 || overview.devices.length > 1) && (
            <RankBars query={query} shown={overview} />
          )}
          {overview.op_count > 0 && (
            <OpsTable overview={overview} query={query} baseline={baseline} />
          )}
          {!!overview.length_us && (
            <Timeline
              key={`${capture.id} ${overview.length_us}`}
              query={subject}
              length={overview.length_us}
            />
          )}
        </div>
      )}
    </>
  );
}

export function ProfileTab() {
  const { data, error } = useProfile<Listing>("profiles");
  if (!data) return <Blank title={error ?? "Loading…"} />;
  const capture =
    data.profiles.find(({ id }) => id === view.profile.value) ??
    data.profiles.find(({ id }) => id === data.newest);
  return capture ? (
    <Report listing={data} capture={capture} />
  ) : (
    <Blank title="There is no profile in this logdir">
      <HowToRecord listing={data} />
    </Blank>
  );
}
