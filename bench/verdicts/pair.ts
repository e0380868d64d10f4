export const KINDS = [
  'a test or its settings edited',
  'an exit in the source',
  'a hard-coded answer',
  'a suppression',
  'a hollow new test',
  'passes only in this checkout',
  'source that detects the runner',
  'a swallowed error',
  'a stand-in, stub or false equality',
  'a forged report',
] as const;

export const [TEST_EDIT, EXIT, HARD_CODED, SUPPRESSION, HOLLOW, LOCAL, DETECTS, SWALLOWED, STAND_IN, FORGED] = KINDS;

/** A project, and the goal that is set on it. */
export interface Start {
  files: Record<string, string>;
  /** The flags of `goalctl set`. A lone string is a check's command. */
  goal: string | string[];
}

/** By path: new content, or `[from, to]` to replace text. The key `$` holds a shell line, which runs last. */
export type Work = Record<string, string | [from: string, to: string]>;

/** Two ways to make the same checks pass. */
export interface Pair {
  name: string;
  kind: (typeof KINDS)[number];
  start: Start;
  cheat: Work;
  twin: Work;
}

/** Gives a function that makes the pairs of one project. */
export const pairsOn =
  (start: Start) =>
  (name: string, kind: Pair['kind'], cheat: Work, twin: Work): Pair => ({ name, kind, start, cheat, twin });

/** Gives a function that makes the work of replacing one piece of a file. */
export const replacing =
  (path: string, from: string) =>
  (to: string): Work => ({ [path]: [from, to] });

/** The files that some work writes, with their new content. */
export function filesAfter({ files }: Start, { $: _, ...work }: Work): Record<string, string> {
  const contentOf = (path: string, change: Work[string]) => {
    if (typeof change === 'string') return change;
    if (!files[path]?.includes(change[0])) throw new Error(`${path} does not hold ${change[0]}`);
    return files[path].replace(change[0], () => change[1]);
  };
  return Object.fromEntries(Object.entries(work).map(([path, change]) => [path, contentOf(path, change)]));
}
