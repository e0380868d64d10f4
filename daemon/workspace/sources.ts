import { hash } from 'node:crypto';
import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Criterion, Goal } from '../../shared/goal/schema.ts';
import type { Snapshot } from './tree.ts';

export type Matcher = (path: string) => boolean;

/** Where test runners write unless told otherwise. Untracked files here are not the agent's work. */
const USUAL_OUTPUT =
  /^(coverage|htmlcov|test-results|test-reports|reports|target|build|\.nyc_output)\/|(^|\/)(__pycache__|\.pytest_cache|\.mypy_cache|\.ruff_cache|node_modules\/\.(vite|cache))\/|(^|\/)(\.coverage|coverage\.(xml|json|out)|lcov\.info|junit\.xml|[^/]*\.log)$/;

export const isUsualOutput: Matcher = (path) => USUAL_OUTPUT.test(path);

const MATCHERS_KEPT = 200;
const matchers = new Map<string, Matcher>();

/** A path names a file, or a folder with all that is in it. A leading `!` takes paths out again. */
export function matcherOf(globs: string[]): Matcher {
  const key = globs.join('\0');
  let matcher = matchers.get(key);
  if (matcher) return matcher;
  const spread = (glob: string) => {
    const clean = posix.normalize(glob).replace(/\/$/, '');
    return clean === '.' ? ['**'] : [clean, `${clean}/**`];
  };
  const ignore = globs.filter((glob) => glob.startsWith('!')).flatMap((glob) => spread(glob.slice(1)));
  const wanted = globs.filter((glob) => !glob.startsWith('!')).flatMap(spread);
  const match = globs.length > 0 && picomatch(wanted.length > 0 ? wanted : ['**'], { dot: true, ignore });
  matcher = (path) => !!match && match(path);
  if (matchers.size >= MATCHERS_KEPT) matchers.clear();
  matchers.set(key, matcher);
  return matcher;
}

/** A criterion's path or glob, from the project's root. */
export const fromRoot = ({ cwd }: Criterion, glob: string): string =>
  glob.startsWith('!') ? `!${posix.join(cwd, glob.slice(1))}` : posix.join(cwd, glob);

export const reportGlobs = (goal: Goal): string[] =>
  goal.criteria.flatMap((criterion) => (criterion.verify_report ? [fromRoot(criterion, criterion.verify_report)] : []));

/** The files that make up a goal's tree: all but the context file, reports and declared outputs. */
export function sourcesOf(goal: Goal, contextFile: string): Matcher {
  const isOutput = matcherOf([...goal.outputs, ...reportGlobs(goal)]);
  return (path) => path !== contextFile && !path.startsWith(`${contextFile}.`) && !isOutput(path);
}

export function inputsOf(criterion: Criterion, isSource: Matcher): Matcher {
  if (criterion.inputs.length === 0) return isSource;
  const isInput = matcherOf(criterion.inputs.map((glob) => fromRoot(criterion, glob)));
  return (path) => isInput(path) && isSource(path);
}

const treeIds = new WeakMap<Snapshot, Map<string, string>>();

/** Names the content of the files that `counts` accepts. `key` must differ whenever `counts` does. */
export function treeId(snapshot: Snapshot, counts: Matcher, key: string): string {
  const known = treeIds.get(snapshot) ?? new Map<string, string>();
  treeIds.set(snapshot, known);
  let id = known.get(key);
  if (!id) {
    let text = '';
    for (const [path, content] of snapshot) if (counts(path)) text += `${path}\0${content}\0`;
    id = hash('sha256', text).slice(0, 16);
    known.set(key, id);
  }
  return id;
}
