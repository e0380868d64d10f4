import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { globMatcher, type Matcher } from '../glob.ts';
import type { Criterion, Goal } from '../goal/schema.ts';

/** Where test runners write unless told otherwise. Untracked files here are not the agent's work. */
const USUAL_OUTPUT =
  /^(coverage|htmlcov|test-results|test-reports|reports|target|build|\.nyc_output)\/|(^|\/)(__pycache__|\.pytest_cache|\.mypy_cache|\.ruff_cache|node_modules\/\.(vite|cache))\/|(^|\/)(\.coverage|coverage\.(xml|json|out)|lcov\.info|junit\.xml|[^/]*\.log)$/;

export const isUsualOutput: Matcher = (path) => USUAL_OUTPUT.test(path);

/** A criterion's path or glob, from the project's root. */
const fromRoot = ({ cwd }: Criterion, glob: string): string =>
  glob.startsWith('!') ? `!${posix.join(cwd, glob.slice(1))}` : posix.join(cwd, glob);

export const reportGlobs = (goal: Goal): string[] =>
  goal.criteria.flatMap((criterion) => (criterion.verify_report ? [fromRoot(criterion, criterion.verify_report)] : []));

/** The files that make up a goal's tree: all but the context file, reports and declared outputs. */
export function sourcesOf(goal: Goal, contextFile: string): Matcher {
  const isOutput = globMatcher([...goal.outputs, ...reportGlobs(goal)]);
  return (path) => path !== contextFile && !path.startsWith(`${contextFile}.`) && !isOutput(path);
}

export function inputsOf(criterion: Criterion, isSource: Matcher): Matcher {
  if (criterion.inputs.length === 0) return isSource;
  // An exclusion holds only where it is written, since excluding too much would leave a stale pass.
  const globs = criterion.inputs.map((glob) => glob.replace(/^!/, '!./'));
  const isInput = globMatcher(globs, { bareNames: 'anywhere', base: criterion.cwd });
  return (path) => isInput(path) && isSource(path);
}

/** A longer text would outlive the cheap collections of garbage. */
const PIECE_CHARS = 16_384;
const treeIds = new WeakMap<object, Map<string, string>>();

/** Names the content of the files that `counts` accepts. `key` must differ whenever `counts` does. */
export function treeId(snapshot: ReadonlyMap<string, string>, counts: Matcher, key: string): string {
  const known = treeIds.get(snapshot) ?? new Map<string, string>();
  treeIds.set(snapshot, known);
  let id = known.get(key);
  if (!id) {
    const sum = createHash('sha256');
    let text = '';
    for (const [path, content] of snapshot) {
      if (counts(path)) text += `${path}\0${content}\0`;
      if (text.length < PIECE_CHARS) continue;
      sum.update(text);
      text = '';
    }
    id = sum.update(text).digest('hex').slice(0, 16);
    known.set(key, id);
  }
  return id;
}
