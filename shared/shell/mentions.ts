import { posix } from 'node:path';
import { commandsInScript } from './script.ts';

const INTERPRETER = /^(python[\d.]*|node|perl|ruby|php)$/;
const INSTALLER = /^(npm|pnpm|yarn|bun|pip[\d.]*|uv|poetry|pdm|pipenv|conda|bundle|gem|composer|cargo|go)$/;
const INSTALLS = /^(i|install|ci|add|update|upgrade|up|sync|require|get|vendor|rebuild)$/;
const TIDIES = /^(remove|uninstall|dump-?autoload)$/;

const isEditor = ([program = '', ...args]: string[]) =>
  /^(patch|ed|ex)$/.test(program) ||
  (program === 'git' && args.includes('apply')) ||
  (INTERPRETER.test(program) && !args.includes('-m') && args.every((arg, at) => at > 0 || arg.startsWith('-'))) ||
  (/^(find|xargs)$/.test(program) && args.some((arg) => /^(sed|perl|patch)$/.test(arg)));

const runsInstaller = (words: string[], command: RegExp) =>
  words.some((word, at) => INSTALLER.test(posix.basename(word)) && command.test(words[at + 1] ?? ''));

const installs = (words: string[]) => runsInstaller(words, INSTALLS);

/** Whether a package manager may write among the packages. Yarn installs when it is given no command. */
export const installsPackages = (line: string): boolean =>
  commandsInScript(line).some((words) => installs(words) || runsInstaller(words, TIDIES) || words.join() === 'yarn');

/** The paths that some text names, each as it would be read from each folder. A patch's `a/` or `b/` may be dropped. */
function pathsIn(text: string, folders: string[]): string[] {
  const words = new Set(text.match(/[\w@+*./-]*[./][\w@+*./-]*|\bnode_modules\b/g));
  return [...words].flatMap((word) =>
    folders.flatMap((folder) => [word, word.replace(/^[ab]\//, '')].map((path) => posix.resolve(folder, path))),
  );
}

/**
 * The absolute paths that a shell line may edit through `patch`, `find -exec sed` or inline code, where only the disk
 * can tell which it did. A line that also installs packages gives none. `readPatch` gives the text of a patch file.
 */
export function filesMaybeEdited(line: string, cwd: string, readPatch: (path: string) => string): string[] {
  const commands = commandsInScript(line).map(([program = '', ...args]) => [posix.basename(program), ...args]);
  if (!commands.some(isEditor) || commands.some(installs)) return [];
  const folders = [cwd];
  for (const word of commands.flatMap((words) =>
    words.filter(
      (each, at) => /^(cd|pushd|-d|-C|--directory)$/.test(words[at - 1] ?? '') || each.startsWith('--directory='),
    ),
  )) {
    folders.push(posix.resolve(folders.at(-1) ?? cwd, word.replace('--directory=', '')));
  }
  const named = pathsIn(line, folders);
  const headers = named
    .filter((path) => /\.(patch|diff)$/.test(path))
    .flatMap((path) => readPatch(path).match(/^(---|\+\+\+) \S+/gm) ?? []);
  return [...new Set([...named, ...pathsIn(headers.join('\n'), folders)])];
}
