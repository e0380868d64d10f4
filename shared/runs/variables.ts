import type { Env } from '../project/paths.ts';

/** Changes to an environment. Null removes a variable. */
export type Variables = Record<string, string | null>;

export function changedVariables(before: Env, after: Env): Variables {
  const names = Object.keys({ ...before, ...after }).filter((name) => before[name] !== after[name]);
  return Object.fromEntries(names.map((name) => [name, after[name] ?? null]));
}

export const withVariables = (env: Env, variables: Variables): Env =>
  Object.fromEntries(
    Object.entries({ ...env, ...variables }).filter((entry): entry is [string, string] => entry[1] !== null),
  );
