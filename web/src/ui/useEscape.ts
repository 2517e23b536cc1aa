import { useLayoutEffect } from "preact/hooks";

/** The innermost thing that Escape closes is the last. */
const closers: (() => void)[] = [];

addEventListener("keydown", ({ key }) => {
  if (key === "Escape" && !document.querySelector("dialog[open]")) closers.at(-1)?.();
});

/** `close` is captured when `isOpen` becomes true. */
export function useEscape(isOpen: boolean, close: () => void): void {
  useLayoutEffect(() => {
    if (!isOpen) return;
    closers.push(close);
    return () => void closers.splice(closers.indexOf(close), 1);
  }, [isOpen]);
}
