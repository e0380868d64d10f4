import { Pace } from '../../shared/pace.ts';
import { readText } from '../integrity/disk.ts';
import type { Tree } from '../integrity/types.ts';

/** A title that more files hold does not say where its test is. */
const MAX_FILES = 3;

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
