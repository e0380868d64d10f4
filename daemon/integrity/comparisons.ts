import { digest } from './digest.ts';
import { joined } from './joined.ts';
import type { Baseline } from './store.ts';
import type { Change, Comparison, Judgement, Version } from './types.ts';
import { runInWorker } from './worker/run.ts';

const MAX_SETTLED = 20_000;
const MAX_RECENT = 3;

/** What is known of single changes, so that a project-wide edit is parsed once and not at each Stop. */
const settled = new Map<string, Judgement | 'reformatted'>();
/** An agent stops many times without touching a test again. */
const recent = new Map<string, Promise<Comparison>>();

const versionKey = (version?: Version) => (version?.bytes ? digest(version.bytes) : (version?.id ?? 'absent'));
const keyOf = ({ path, aspects, before, after }: Change) =>
  `${path} ${aspects} ${versionKey(before)} ${versionKey(after)}`;

/** Compares changed files with their baseline in the worker, unless the answer is already known. */
export async function compareChanges(changes: Change[], root: string, baseline: Baseline): Promise<Comparison> {
  // New data weakens nothing, and holds no test.
  if (changes.every(({ before, aspects }) => !before && aspects[0] === 'fixture')) return joined([]);
  const keys = new Map(changes.map((change) => [change, keyOf(change)]));
  const python = baseline.entries.map(({ path }) => path).filter((path) => path.endsWith('.py'));
  const key = digest([root, ...keys.values(), ...python].join('\0'));
  const known = recent.get(key);
  if (known) return known;

  const unknown: Change[] = [];
  const judged = new Map<string, Judgement>();
  for (const [change, each] of keys) {
    const earlier = settled.get(each);
    if (earlier !== 'reformatted') unknown.push(change);
    if (typeof earlier === 'object') judged.set(change.path, earlier);
  }
  const changed = new Set(unknown.map(({ path }) => path));
  const project = {
    root,
    startCommit: baseline.origin?.commit,
    unchangedPython: python.filter((path) => !changed.has(path)),
    judged,
  };
  const comparison = runInWorker('compare', unknown, project).then(
    ({ reformatted, judged: judgements, dependsOnSource, ...result }) => {
      if (dependsOnSource) recent.delete(key);
      if (settled.size > MAX_SETTLED) settled.clear();
      const isReformatted = new Set(reformatted);
      for (const [{ path, aspects }, each] of keys) {
        const known = isReformatted.has(path) ? 'reformatted' : judgements.get(path);
        if (known && aspects[0] === 'tests') settled.set(each, known);
      }
      return result;
    },
  );
  if (recent.set(key, comparison).size > MAX_RECENT) recent.delete(recent.keys().next().value ?? '');
  return comparison.catch((error) => {
    recent.delete(key);
    throw error;
  });
}
