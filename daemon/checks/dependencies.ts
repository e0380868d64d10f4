import { posix } from 'node:path';
import { testsRun } from '../../shared/goal/queries.ts';
import type { CheckResult, Criterion } from '../../shared/goal/schema.ts';
import { stepsOf, textOf } from '../../shared/shell/steps.ts';
import { readText } from '../integrity/disk.ts';
import { roleOf } from '../integrity/scope/conventions.ts';
import type { Tree } from '../integrity/types.ts';

const MANIFESTS =
  /(^|\/)(package\.json|pyproject\.toml|setup\.(py|cfg)|[\w-]*requirements[\w/-]*\.(txt|in)|Pipfile|go\.mod|Cargo\.toml|Gemfile|composer\.json)$/;
const INSTALLED = /(^|\/)(node_modules|\.?venv|vendor)\//;
const BUILT = /\/(dist|build|out|generated|target)(\/|$)/;
const MAX_MANIFESTS = 200;

const isPath = (name: string) => /^[./]/.test(name);
const simplified = (text: string) => text.toLowerCase().replaceAll('_', '-');

/** `lodash` for `lodash/fp`, `@scope/kit` for `@scope/kit/x`, `shop` for `shop.refunds`. */
function packageOf(name: string): string {
  if (name.startsWith('@')) return name.split('/', 2).join('/');
  return /^[\w.-]+\.\w+\//.test(name) ? name.split('/', 3).join('/') : (name.split(/[/.\\]/)[0] ?? name);
}

/** Whether the tree has a file or folder that could be the module or program of that name. */
export function isProvidedByProject(name: string, files: Tree['files']): boolean {
  if (isPath(name)) return !INSTALLED.test(name);
  const own = packageOf(name);
  for (const path of files.keys()) {
    if (path.includes(own) && path.split('/').some((part) => posix.parse(part).name === own)) return true;
  }
  return false;
}

/** Whether the name is of a file that a build writes outside the tree, so that the build alone would provide it. */
export function isBuildOutput(name: string, root: string, files: Tree['files']): boolean {
  const folder = isPath(name) && BUILT.exec(name.replace(root, ''))?.[0];
  return !!folder && ![...files.keys()].some((path) => `/${path}`.includes(folder));
}

/** Whether a run lacked something that is installed, and not a module that the project has yet to write. */
export function lacksDependency({ missing }: Pick<CheckResult, 'missing'>, { root, files }: Tree): boolean {
  if (!missing) return false;
  if (INSTALLED.test(missing.name)) return true;
  if (missing.kind === 'program') return !missing.name.includes('/');
  if (isProvidedByProject(missing.name, files)) return false;
  const wanted = simplified(packageOf(missing.name));
  return [...files.keys()]
    .filter((path) => MANIFESTS.test(path))
    .slice(0, MAX_MANIFESTS)
    .some((path) =>
      simplified(readText(root, path) ?? '')
        .split(/[^\w@/.-]+/)
        .includes(wanted),
    );
}

/** Whether a check failed because it had no test to run: it names a test file that is not there, or found none. */
export function lacksTests(
  { verify_command, cwd }: Criterion,
  result: Pick<CheckResult, 'kind' | 'figures' | 'missing' | 'tests'>,
  files: Tree['files'],
): boolean {
  if (!verify_command || result.kind === 'met' || result.figures.failed) return false;
  const named = stepsOf(verify_command).flatMap((step) =>
    step.words.flatMap((word) =>
      typeof word === 'string' ? posix.join(cwd, step.cwd, textOf(word).split('::')[0] ?? '') : [],
    ),
  );
  if (named.some((path) => roleOf(path) === 'suite' && !files.has(path))) return true;
  return testsRun(result) === 0 && !result.missing && !result.tests?.failed.length && !result.figures.errors;
}
