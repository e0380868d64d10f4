import { posix } from 'node:path';
import type { Criterion } from '../goal/schema.ts';
import { isGitRoot, textIn } from '../project/git-folders.ts';
import { leadsOut } from '../relative-path.ts';
import { readShell, unquoted } from '../shell/commands.ts';
import { targetOf } from './content-id.ts';

export type CheckPlace = Pick<Criterion, 'cwd' | 'verify_command'>;

/** The options with which programs are told to work in another folder. */
const FOLDER_OPTION = /^(-C|--(prefix|cwd|dir|directory|project|project-dir|root|rootdir|package-path))$/;
/** Where a check such as `npm test` or `make check` keeps the commands that it runs. */
const RECIPES = ['package.json', 'Makefile', 'makefile', 'justfile'];
const MAX_SCRIPT_BYTES = 100_000;

/** The folders that a shell line changes to, or tells a program to. */
function workingFolders(line: string): string[] {
  return readShell(line).commands.flatMap(({ folder, words }) => {
    const parts = words.flatMap((word) => unquoted(word).split('='));
    const named = parts.filter((_, index) => FOLDER_OPTION.test(parts[index - 1] ?? ''));
    return [folder, ...named.map((path) => (posix.isAbsolute(path) ? path : posix.join(folder, path)))];
  });
}

const pathsIn = (text: string): string[] => text.match(/[\p{L}\p{N}_.@/-]+/gu) ?? [];

function scriptIn(file: string): string {
  const stats = targetOf(file);
  return stats?.isFile() && stats.size > 0 && stats.size < MAX_SCRIPT_BYTES ? textIn(file) : '';
}

/**
 * The folders of the project that checks work in, by path from the root: those that a check changes to,
 * and each repository that its command, script or recipe names a path in. Some may not exist yet.
 */
export function foldersOfChecks(root: string, checks: CheckPlace[]): string[] {
  const folders = new Set<string>();
  const inProject = (from: string, paths: string[]) =>
    [...new Set(paths)]
      .map((path) => posix.relative(root, posix.resolve(root, from, path)))
      .filter((path) => !leadsOut(path));
  for (const { cwd, verify_command: command } of checks) {
    for (const folder of inProject(cwd, ['.', ...workingFolders(command ?? '')])) {
      folders.add(folder);
      const words = pathsIn(command ?? '');
      const scripts = inProject(folder, [...words, ...RECIPES]).map((path) => scriptIn(`${root}/${path}`));
      for (const named of inProject(folder, [...words, ...scripts.flatMap(pathsIn)])) {
        if (named.includes('node_modules/')) continue;
        let path = named;
        while (path && path !== '.' && !isGitRoot(`${root}/${path}`)) path = posix.dirname(path);
        folders.add(path);
      }
    }
  }
  return [...folders].filter((path) => path && path !== '.').sort();
}
