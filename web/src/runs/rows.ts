/** Lays runs out as the rows of a folder tree. */
import type { Row } from "../ui/VirtualList";

const ROW_HEIGHT = 26;

export interface RunRow extends Row {
  label: string;
  depth: number;
  /** The run, or the folder with a slash after it. */
  path: string;
  isFolder: boolean;
  runs: string[];
}

export const runRow = (run: string, label = run, depth = 0): RunRow => ({
  key: run,
  height: ROW_HEIGHT,
  label,
  depth,
  path: run,
  isFolder: false,
  runs: [run],
});

/** A folder with one run gets no row of its own, and a chain of folders shares one. */
export function treeRows(runs: string[], folded: Set<string>, prefix = "", depth = 0): RunRow[] {
  const byFolder = new Map<string, string[]>();
  for (const run of runs) {
    const path = run.slice(0, run.indexOf("/", prefix.length) + 1 || undefined);
    const members = byFolder.get(path);
    if (members) members.push(run);
    else byFolder.set(path, [run]);
  }
  return [...byFolder].flatMap(([folder, members]) => {
    const [first = ""] = members;
    if (members.length === 1) return [runRow(first, first.slice(prefix.length), depth)];
    let path = folder;
    for (;;) {
      const deeper = first.slice(0, first.indexOf("/", path.length) + 1);
      if (!deeper || !members.every((run) => run.startsWith(deeper))) break;
      path = deeper;
    }
    const row = {
      ...runRow(path, path.slice(prefix.length, -1), depth),
      isFolder: true,
      runs: members,
    };
    return folded.has(path) ? [row] : [row, ...treeRows(members, folded, path, depth + 1)];
  });
}
