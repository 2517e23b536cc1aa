import { setView, type View, view } from "../state/view";
import { goalOf } from "./columns";

interface Props {
  /** The tag or hyperparameter; empty for the run's name. */
  tag: string;
  field: View["sortBy"];
  label: string;
}

export function SortButton({ tag, field, label }: Props) {
  const isActive = view.sortBy.value === field && (field === "name" || view.sortTag.value === tag);
  const reversed = view.sortReversed.value;
  const isMetric = field === "last" || field === "best";
  const ascends = (!isMetric || goalOf(tag) === "min") !== reversed;
  return (
    <button
      type="button"
      class="sort"
      aria-label={isMetric ? `Sort by ${label} ${tag}` : `Sort by ${label}`}
      aria-pressed={isActive}
      onClick={() => setView({ sortTag: tag, sortBy: field, sortReversed: isActive && !reversed })}
    >
      <span class="name">{label}</span>
      {isActive && (ascends ? "↑" : "↓")}
    </button>
  );
}
