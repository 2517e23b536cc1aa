import { groupColor } from "../state/colors";
import { groupPattern, groupRanks } from "../state/grouping";
import { differingNames, hparams } from "../state/hparams";
import { setView, toggled, view } from "../state/view";
import { Choice, Swatch, Toggle } from "../ui/controls";

const MOST_IN_LEGEND = 10;
const USES = {
  off: "Use hyperparameters…",
  color: "Colour by hyperparameters",
  group: "Group by hyperparameters",
};

/** Chooses the hyperparameters that runs are coloured or grouped by. */
export function HparamKeys() {
  const keys = view.hparamKeys.value;
  const isOn = view.hparamUse.value !== "off" && !groupPattern.value;
  return (
    <>
      <Choice
        label="Use of hyperparameters"
        value={isOn ? view.hparamUse.value : "off"}
        options={USES}
        set={(hparamUse) => setView({ hparamUse, groupBy: "" })}
      />
      {isOn && (
        <div class="hparam-keys">
          {[...new Set([...differingNames.value, ...keys])].map((name) => (
            <Toggle
              key={name}
              label={name}
              on={keys.includes(name)}
              set={() => setView({ hparamKeys: toggled(keys, name) })}
            />
          ))}
          {hparams.value && !differingNames.value.length && (
            <span class="muted">They are the same in all runs.</span>
          )}
          {[...groupRanks.value.keys()].slice(0, MOST_IN_LEGEND).map((group) => (
            <span key={group} class="name" title={group}>
              <Swatch color={groupColor(group)} />
              {group}
            </span>
          ))}
        </div>
      )}
    </>
  );
}
