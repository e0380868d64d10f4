import { posix } from 'node:path';
import picomatch from 'picomatch';

export type Matcher = (path: string) => boolean;

export interface GlobOptions {
  /** Where a pattern with no slash in it, such as `*.py`, matches: at any depth, as in .gitignore, or only at the top. */
  bareNames: 'anywhere' | 'at root';
  /** The folder that the patterns start from, relative to the project's root. */
  base?: string;
}

const MATCHERS_KEPT = 200;
const matchers = new Map<string, Matcher>();

/** The picomatch patterns for one glob: the path itself, and all that is under it. */
function patternsOf(glob: string, { bareNames, base }: GlobOptions): string[] {
  const isAnywhere = bareNames === 'anywhere';
  const isBare = /^[^/]+\/*$/.test(glob) && !/^\.\.?\/*$/.test(glob);
  const start = base ?? (isAnywhere ? '.' : '');
  const path = posix.join(start, isAnywhere && isBare ? `**/${glob}` : glob).replace(/\/$/, '');
  return path === '.' ? ['**'] : [path, `${path}/**`];
}

/** Matches only what the patterns name, and not what is under a folder that they name. */
export function exactGlobMatcher(patterns: string[], ignore: string[] = []): Matcher {
  const match = picomatch(patterns, { dot: true, ignore });
  // picomatch reads a second argument, which `filter` and `some` would pass.
  return (path) => match(path);
}

function compile(globs: string[], options: GlobOptions): Matcher {
  if (globs.length === 0) return () => false;
  const ignore = globs.filter((glob) => glob.startsWith('!')).flatMap((glob) => patternsOf(glob.slice(1), options));
  const wanted = globs.filter((glob) => !glob.startsWith('!')).flatMap((glob) => patternsOf(glob, options));
  return exactGlobMatcher(wanted.length > 0 ? wanted : ['**'], ignore);
}

/**
 * Matches paths relative to the project's root. A glob names a file, or a folder with all that is in it.
 * A leading `!` takes paths out again, and a list of nothing but those starts from every path.
 */
export function globMatcher(globs: string[], options: GlobOptions = { bareNames: 'at root' }): Matcher {
  const key = [options.bareNames, options.base, ...globs].join('\0');
  let matcher = matchers.get(key);
  if (!matcher) {
    if (matchers.size >= MATCHERS_KEPT) matchers.clear();
    matcher = compile(globs, options);
    matchers.set(key, matcher);
  }
  return matcher;
}
