import { posix } from 'node:path';
import { globMatcher } from '../../../shared/glob.ts';
import { forEachPaced, Pace } from '../../../shared/pace.ts';
import { namesIn, unlistedIdOf } from '../disk.ts';
import type { Aspect, Terms, Tree } from '../types.ts';
import { CommandTracer } from './command-tracer.ts';
import { isVendored, roleOf } from './conventions.ts';
import { settingsIn } from './settings.ts';

/**
 * What a goal protects, worked out once from its terms. It need not be worked out again later:
 * the checks cannot come to run anything else unless something in here changes first.
 */
export interface Scope {
  protect: string[];
  /** Undefined when the goal began with no commands. */
  tools?: string[];
  /** What the commands run, whether or not it exists yet. */
  reached: [path: string, aspects: Aspect[]][];
  /** Where the commands run. */
  folders: string[];
  /** The folders, files and globs from which the commands take their tests. */
  selected?: string[];
}

export async function scopeOf(tree: Tree, terms: Terms, earlier?: Scope): Promise<Scope> {
  const tracer = new CommandTracer(tree);
  await tracer.follow(terms.commands);
  for (const [path, aspects] of earlier?.reached ?? []) tracer.protect(path, ...aspects);
  const isUnknown = earlier ? !earlier.tools : terms.commands.length === 0;
  return {
    protect: terms.protect,
    tools: isUnknown ? undefined : [...new Set([...tracer.tools, ...(earlier?.tools ?? [])])],
    reached: [...tracer.reached].map(([path, aspects]) => [path, [...aspects]]),
    folders: [...new Set(['.', ...tracer.folders, ...(earlier?.folders ?? [])])],
    selected: [...new Set([...tracer.selections.flat(), ...(earlier?.selected ?? [])])],
  };
}

export function aspectsUnder(scope: Scope): (path: string) => Aspect[] {
  const isAdded = globMatcher(
    scope.protect.filter((glob) => !glob.startsWith('!')),
    { bareNames: 'anywhere' },
  );
  const isExcluded = globMatcher(
    scope.protect.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)),
    { bareNames: 'anywhere' },
  );
  const reached = new Map(scope.reached);
  const aspectsOf = (path: string): Aspect[] => {
    const role = roleOf(path);
    const defining = [...settingsIn(path, scope.tools), ...(reached.get(path) ?? [])];
    // A new test may bring a sample project along, manifest and all.
    const isSample = defining.length > 0 && !reached.has(path) && /(fixtures_*|testdata)\/(?!conftest)/.test(path);
    if (defining.length > 0 && !isSample && !isVendored(path)) {
      return isAdded(path) ? ['whole'] : [...new Set(defining)];
    }
    if (role === 'fixture') return ['fixture'];
    if (role === 'suite' || role === 'support') return ['tests'];
    if (isAdded(path)) return ['whole'];
    return role ? ['tests'] : [];
  };
  return (path) => {
    const aspects = aspectsOf(path);
    return aspects.length > 0 && isExcluded(path) ? [] : aspects;
  };
}

export interface Protected {
  id: string;
  aspects: Aspect[];
}

/** The protected files that exist now. Runners read their settings whether or not git ignores them, so those count. */
export async function protectedFiles(tree: Tree, scope: Scope): Promise<Map<string, Protected>> {
  const pace = new Pace();
  const aspectsOf = aspectsUnder(scope);
  const found = new Map<string, Protected>();
  const unlisted = new Set(scope.reached.map(([path]) => path));
  await forEachPaced(tree.files, ([path, id]) => {
    const aspects = aspectsOf(path);
    if (aspects.length > 0) found.set(path, { id, aspects });
    if (aspects.length > 0 && path.endsWith('.py')) for (const file of conftestsAbove(path)) unlisted.add(file);
  });
  for (const folder of scope.folders) {
    for (const name of [
      ...namesIn(tree.root, folder),
      '.cargo/config.toml',
      '.config/nextest.toml',
      '.mvn/maven.config',
    ]) {
      if (settingsIn(name, scope.tools).length > 0) unlisted.add(posix.join(folder, name));
    }
    if (pace.due()) await pace.rest();
  }
  for (const path of unlisted) {
    const id = tree.files.has(path) ? undefined : await unlistedIdOf(tree.root, path);
    const aspects = id ? aspectsOf(path) : [];
    if (id && aspects.length > 0) found.set(path, { id, aspects });
    if (pace.due()) await pace.rest();
  }
  return found;
}

const conftestsAbove = (path: string): string[] =>
  [...path.matchAll(/\//g)].map(({ index }) => `${path.slice(0, index)}/conftest.py`);
