import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import type { Command } from '../types.ts';

const RUNNER =
  /^(vitest|jest|mocha|ava|tap|pytest|py\.test|unittest|rspec|cucumber(-js)?|phpunit|pest|bats|prove|--test)$/;
const HAS_TEST_COMMAND = /^(go|cargo|deno|bun|dotnet|swift|dart|flutter|mix|playwright|rails)$/;
/** Flags whose value is a path that selects no tests. */
const TAKES_OTHER_PATH =
  /^(-[crIp]|--(cov|config|configuration|require|import|rootdir|ignore|exclude|bootstrap|deselect))$/;

/** The folders, files and globs from which a command takes its tests, if it is a test runner. */
export function selectionOf(root: string, { cwd, argv }: Command): string[] | undefined {
  const at = argv.findIndex(
    (word, index) =>
      RUNNER.test(posix.basename(word)) || (word === 'test' && HAS_TEST_COMMAND.test(argv[index - 1] ?? '')),
  );
  if (at < 0) return undefined;
  const words = argv.slice(at + 1);
  const named = words
    .filter((word, index) => !word.startsWith('-') && !TAKES_OTHER_PATH.test(words[index - 1] ?? ''))
    .map((word) => posix.join(cwd, word.replace(/::.*|\.\.\.$/, '') || '.').replace(/\/$/, ''))
    // A .NET project is named by its project file.
    .map((path) => (/\.\w\wproj$|\.slnx?$/.test(path) ? posix.dirname(path) : path))
    .filter((path) => path.includes('*') || existsSync(`${root}/${path}`));
  return named.length > 0 ? named : [cwd];
}
