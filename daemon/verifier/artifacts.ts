import { relative } from 'node:path';
import { type FSWatcher, watch } from 'chokidar';
import { exactGlobMatcher, globMatcher } from '../../shared/glob.ts';
import { statOf } from '../../shared/project/file-version.ts';
import { VENDOR_FOLDERS } from '../../shared/project/vendor.ts';
import type { Runtime } from '../runtime/runtime.ts';

/** Where test, coverage and lint tools leave their reports unless told otherwise. */
const USUAL_ARTIFACTS = [
  'junit.xml',
  'report.xml',
  'test-results.xml',
  'coverage.xml',
  'coverage.json',
  'coverage.out',
  'lcov.info',
  ...['coverage', 'reports', 'test-results', 'test-reports', 'ci/results'].map(
    (folder) => `${folder}/*.{xml,json,info,sarif}`,
  ),
  'target/surefire-reports/*.xml',
  'target/site/jacoco/jacoco.xml',
  'build/test-results/*/*.xml',
];

const NEVER_WATCHED = /(^|\/)(node_modules|\.git|\.goald)(\/|$)/;
/** A glob that starts with `**` could lead through the whole tree. Past this many folders, only hooks trigger work. */
const MAX_FOLDERS = 1_000;

/** Whether a path matches one of the globs, or is a folder on the way to what does. */
function matchesOrLeadsTo(globs: string[]): (path: string) => boolean {
  const steps = globs.flatMap((glob) => glob.split('/').map((_, index, parts) => parts.slice(0, index + 1).join('/')));
  const leadsThere = exactGlobMatcher(steps.filter(Boolean));
  const matches = globMatcher(globs);
  const named = new Set(globs.flatMap((glob) => glob.split('/')));
  const isVendor = (path: string) => path.split('/').some((part) => VENDOR_FOLDERS.has(part) && !named.has(part));
  return (path) => !NEVER_WATCHED.test(path) && (matches(path) || (leadsThere(path) && !isVendor(path)));
}

/**
 * Watches the reports and paths that can move a goal on with no session acting, and never the whole tree.
 * `onWrite` is given the file's time of change.
 */
export function watchArtifacts({ paths, log }: Runtime, own: string[], onWrite: (at: number) => void): FSWatcher {
  const globs = [...own, ...USUAL_ARTIFACTS];
  const isWanted = matchesOrLeadsTo(globs);
  const isArtifact = globMatcher(globs);
  const folders = new Set<string>();
  const watcher = watch(paths.root, {
    ignoreInitial: true,
    followSymlinks: false,
    ignorePermissionErrors: true,
    ignored(absolute, stats) {
      const path = relative(paths.root, absolute);
      if (!path || folders.has(path)) return false;
      if (!isWanted(path)) return true;
      if (!stats?.isDirectory()) return !!stats && !isArtifact(path);
      return folders.size >= MAX_FOLDERS || !folders.add(path);
    },
  });
  watcher.on('all', (event, absolute) => {
    if (event.endsWith('Dir') || !isArtifact(relative(paths.root, absolute))) return;
    onWrite(statOf(absolute)?.ctimeMs ?? 0);
  });
  // Anything written while the watcher was starting has raised no event.
  watcher.on('ready', () => own.length > 0 && onWrite(0));
  return watcher.on('error', (err) => log.warn({ err }, 'the artifact watcher failed; hooks still trigger checks'));
}
