import { existsSync } from 'node:fs';
import { relative } from 'node:path';
import { git } from '../../shared/git.ts';
import type { Env } from '../../shared/project/paths.ts';
import { VENDOR_FOLDERS } from '../../shared/project/vendor.ts';
import { leadsOut } from '../../shared/relative-path.ts';

/** The variables that some file of the project names. All of them, if there is no git to search with. */
export async function namedInFiles(names: string[], root: string, env: Env, contextFile = root): Promise<string[]> {
  // goald's own files name every variable that is missing.
  const own = ['.goald', relative(root, contextFile)].filter((path) => path && !leadsOut(path));
  const grep = (how: string[], left: string[] = []) => {
    const paths = ['.', ...own.map((path) => `:(exclude,literal)${path}`), ...left];
    return git(root, env, ['grep', '--no-color', '-IFwoh', ...how, '-f', '-', '--', ...paths], names.join('\n'));
  };
  let found: (string | undefined)[];
  if (await git(root, env, ['rev-parse', '--git-dir'])) {
    const hasSubmodules = existsSync(`${root}/.gitmodules`);
    found = await Promise.all([grep(['--untracked']), grep(hasSubmodules ? ['--recurse-submodules'] : [])]);
  } else if (await git(root, env, ['--version'])) {
    const vendored = [...VENDOR_FOLDERS].map((folder) => `:(exclude,glob)**/${folder}/**`);
    found = [await grep(['--no-index', '--exclude-standard'], vendored)];
  } else return names;
  const words = new Set(found.join('\n').split(/[\n:]/));
  return names.filter((name) => words.has(name));
}
