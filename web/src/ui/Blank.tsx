import type { ComponentChildren } from "preact";

/** Stands where there is nothing to draw, and says why. */
export const Blank = ({ title, children }: { title: string; children?: ComponentChildren }) => (
  <div class="blank-page" role="status">
    <h2>{title}</h2>
    {children}
  </div>
);
