import { digest } from './digest.ts';
import type { Baseline } from './store.ts';
import type { Change, Comparison, Version } from './types.ts';
import { runInWorker } from './worker/run.ts';

const MAX_REFORMATTED = 20_000;
const MAX_RECENT = 3;

/** Changes to layout alone, so that a project-wide reformat is parsed once and not at each Stop. */
const reformatted = new Set<string>();
/** An agent stops many times without touching a test again. */
const recent = new Map<string, Promise<Comparison>>();

const versionKey = (version?: Version) => (version?.bytes ? digest(version.bytes) : (version?.id ?? 'absent'));
const keyOf = ({ path, aspects, before, after }: Change) =>
  `${path} ${aspects} ${versionKey(before)} ${versionKey(after)}`;

/** Compares changed files with their baseline in the worker, unless the answer is already known. */
export async function compareChanges(changes: Change[], root: string, baseline: Baseline): Promise<Comparison> {
  // New data weakens nothing, and holds no test.
  if (changes.every(({ before, aspects }) => !before && aspects[0] === 'fixture')) {
    return { weakenings: [], added: [], newTests: [], extendedTests: [], removedDuplicates: 0 };
  }
  const keys = new Map(changes.map((change) => [change, keyOf(change)]));
  const python = baseline.entries.map(({ path }) => path).filter((path) => path.endsWith('.py'));
  const key = digest([root, ...keys.values(), ...python].join('\0'));
  const known = recent.get(key);
  if (known) return known;

  const isKnown = (change: Change) => reformatted.has(keys.get(change) ?? '');
  const unknown = changes.filter((change) => !isKnown(change));
  const changed = new Set(unknown.map(({ path }) => path));
  const project = {
    root,
    startCommit: baseline.origin?.commit,
    unchangedPython: python.filter((path) => !changed.has(path)),
  };
  const comparison = runInWorker('compare', unknown, project).then(
    ({ reformatted: paths, dependsOnSource, ...result }) => {
      if (dependsOnSource) recent.delete(key);
      if (reformatted.size > MAX_REFORMATTED) reformatted.clear();
      const isReformatted = new Set(paths);
      for (const [{ path }, each] of keys) if (isReformatted.has(path)) reformatted.add(each);
      return result;
    },
  );
  if (recent.set(key, comparison).size > MAX_RECENT) recent.delete(recent.keys().next().value ?? '');
  return comparison.catch((error) => {
    recent.delete(key);
    throw error;
  });
}
