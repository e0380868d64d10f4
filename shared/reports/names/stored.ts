import { createHash } from 'node:crypto';
import type { CheckResult } from '../../goal/schema.ts';
import { oneLine } from '../../text.ts';
import { LIMITS } from '../limits.ts';
import type { FailedTest, TestNames } from '../report.ts';

export type StoredTests = NonNullable<CheckResult['tests']>;

const ID_LENGTH = 8;
const MAX_NAME_LENGTH = 200;

/** Stands for a test's name where there are too many to store. */
export const testId = (name: string): string =>
  createHash('sha256').update(name).digest('base64url').slice(0, ID_LENGTH);

/** The id of every failed test, named or not. */
export const failedIds = ({ failed, more_failed }: StoredTests): Set<string> =>
  new Set([
    ...failed.map(({ name }) => testId(name)),
    ...(more_failed.match(new RegExp(`.{${ID_LENGTH}}`, 'g')) ?? []),
  ]);

/** The tests that fail now and did not before. It is exact if both lists are `complete`. */
export function newFailures(now: StoredTests, before: StoredTests): { named: FailedTest[]; count: number } {
  const old = failedIds(before);
  return {
    named: now.failed.filter(({ name }) => !old.has(testId(name))),
    count: [...failedIds(now)].filter((id) => !old.has(id)).length,
  };
}

const partsOf = (name: string) =>
  `\0${name
    .replace(/\.py(?=::)/, '')
    .split(/ [>›] |::|[./]/)
    .join('\0')}`;

/** Whether what a user wrote names the test: its whole name, or the last parts of it. */
export const namesTest = (written: string, name: string): boolean => partsOf(name).endsWith(partsOf(written.trim()));

/** The same in every run and checkout, and short. */
function steady(name: string, root: string | undefined): string {
  const line = oneLine(root ? name.replaceAll(`${root}/`, '') : name).replace(/\b0x[\da-f]{9,}\b/g, '0x…');
  return line.length > MAX_NAME_LENGTH ? `${testId(line)}…${line.slice(ID_LENGTH + 1 - MAX_NAME_LENGTH)}` : line;
}

/** Tests that share a name are numbered, so that a second one failing is seen. */
function numbered(failed: FailedTest[]): FailedTest[] {
  const seen = new Map<string, number>();
  return failed.map(({ name, cause }) => {
    const count = (seen.get(name) ?? 0) + 1;
    seen.set(name, count);
    return { name: count > 1 ? `${name} (${count})` : name, cause };
  });
}

interface Circumstances {
  /** Whether the names account for every failure of the run. */
  complete: boolean;
  /** The checkout that the tests ran in. */
  root?: string | undefined;
  /** The check's last result. The failures that came latest keep their names, so that a hold can give them. */
  last?: StoredTests | undefined;
}

export function storedTests(names: TestNames, { complete, root, last }: Circumstances): StoredTests {
  const old = last && failedIds(last);
  const lastPlaces = new Map(last?.failed.map(({ name }, index) => [name, index]));
  const rank = (name: string) => lastPlaces.get(name) ?? (old?.has(testId(name)) ? LIMITS.namedTests : -1);
  const failed = numbered(names.failed.map(({ name, cause }) => ({ name: steady(name, root), cause })))
    .map((test) => ({ test, rank: rank(test.name) }))
    .sort((a, b) => a.rank - b.rank || (a.test.name < b.test.name ? -1 : 1))
    .map(({ test }) => test);
  const listed = (tests: string[]) => tests.map((name) => steady(name, root)).sort();
  const unnamed = failed.slice(LIMITS.namedTests, LIMITS.failedTests).map(({ name }) => testId(name));
  return {
    failed: failed.slice(0, LIMITS.namedTests),
    more_failed: unnamed.sort().join(''),
    complete: complete && failed.length <= LIMITS.failedTests,
    finished: names.finished,
    skipped: listed(names.skipped).slice(0, LIMITS.namedTests),
    passed: names.passed.length <= LIMITS.namedTests ? listed(names.passed) : [],
  };
}
