import { useId, useState } from "preact/hooks";
import { tags } from "../state/catalog";
import { matcher } from "../state/selection";

const MOST_SUGGESTIONS = 50;

interface ToggleProps {
  label: string;
  title?: string;
  on: boolean;
  set: (on: boolean) => void;
}

export const Toggle = ({ label, title, on, set }: ToggleProps) => (
  <button type="button" class="toggle" title={title} aria-pressed={on} onClick={() => set(!on)}>
    {label}
  </button>
);

interface ChoiceProps<T extends string> {
  label: string;
  value: T;
  options: Record<T, string>;
  set: (value: T) => void;
}

export const Choice = <T extends string>({ label, value, options, set }: ChoiceProps<T>) => (
  <select
    aria-label={label}
    title={label}
    value={value}
    onChange={(event) => set(event.currentTarget.value as T)}
  >
    {Object.entries<string>(options).map(([option, name]) => (
      <option key={option} value={option}>
        {name}
      </option>
    ))}
  </select>
);

interface SearchProps {
  label: string;
  value: string;
  set: (value: string) => void;
  placeholder?: string;
}

export const Search = ({ label, value, set, placeholder }: SearchProps) => (
  <input
    type="search"
    aria-label={label}
    placeholder={placeholder ?? `${label} (regex)`}
    spellcheck={false}
    value={value}
    onInput={(event) => set(event.currentTarget.value)}
  />
);

interface TagPickerProps {
  label: string;
  value?: string;
  pick: (tag: string) => void;
}

/** Suggests tags as one types, and reports a whole one on Enter or when it is chosen. */
export function TagPicker({ label, value = "", pick }: TagPickerProps) {
  const id = useId();
  const [typed, setTyped] = useState<string | undefined>(undefined);
  const matches = matcher(typed ?? "");
  const suggestions = tags.value.filter(({ tag }) => matches(tag)).slice(0, MOST_SUGGESTIONS);
  const choose = (text: string) => {
    if (!tags.value.some(({ tag }) => tag === text)) return;
    setTyped(undefined);
    pick(text);
  };
  return (
    <>
      <input
        aria-label={label}
        placeholder={label}
        list={id}
        value={typed ?? value}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onChange={(event) => choose(event.currentTarget.value)}
      />
      <datalist id={id}>
        {suggestions.map(({ tag }) => (
          <option key={tag} value={tag} />
        ))}
      </datalist>
    </>
  );
}

export const Swatch = ({ color }: { color: string }) => (
  <span class="swatch" style={{ background: color }} />
);
