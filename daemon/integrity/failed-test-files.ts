import { Pace } from '../../shared/pace.ts';
import { readText } from './disk.ts';
import { roleOf } from './scope/conventions.ts';
import type { Tree } from './types.ts';

/** A title that more files hold does not say where its test is. */
const MAX_FILES = 3;
const TESTS_TRACED = 10;

/** The files among `suites` that may hold the test which a runner gave this name. Empty if that cannot be told. */
export async function filesOfTest(name: string, suites: string[], { root }: Tree): Promise<string[]> {
  const parts = name.split(/ > |::/);
  const named = suites.filter((path) => parts.some((part) => `/${path}`.endsWith(`/${part}`)));
  if (named.length > 0) return named.slice(0, MAX_FILES);
  // Go puts a slash between a test and its subtest.
  const titles = parts.map((part) => (/^Test\w+\//.test(part) ? part.replace(/\/.*/, '') : part)).reverse();
  const holders = titles.map((): string[] => []);
  const pace = new Pace();
  for (const path of suites) {
    const text = readText(root, path) ?? '';
    for (const [at, title] of titles.entries()) if (text.includes(title)) holders[at]?.push(path);
    if (pace.due()) await pace.rest();
  }
  return holders.find(({ length }) => length > 0 && length <= MAX_FILES) ?? [];
}

/** Whether the failed tests are in files that were edited. Where the runner names none, only tests may have been. */
export async function failsInEditedTests(names: string[], edited: string[], tree: Tree): Promise<boolean> {
  const suites = edited.filter((path) => roleOf(path) === 'suite' || roleOf(path) === 'inline');
  if (names.length === 0) return suites.length > 0 && edited.every(roleOf);
  for (const name of names.slice(0, TESTS_TRACED)) {
    if ((await filesOfTest(name, suites, tree)).length === 0) return false;
  }
  return true;
}
