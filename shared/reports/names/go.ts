import { emptyReading, nameOf, type Reader, type Reading } from './reading.ts';

const PACKAGE = /^(ok|FAIL) *\t(\S+)(?: (\[\w+ failed\]))?/;
const RESULT = /^ *--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$/;
export const CRASH = /^(?:panic: |fatal error: |signal: |exit status (?!1$))/;

/** `go test -json` mixes the packages' lines, each wrapped in an event. This gives them back as `-v` prints them. */
function unwrapped(lines: string[]): string[] {
  const byPackage = new Map<string, string[]>();
  for (const line of lines) {
    const [, name = '', output] =
      /"Action":"output","Package":"([^"]+)".*?"Output":("(?:[^"\\\p{Cc}]|\\["\\/bfnrt]|\\u[\da-f]{4})*")/u.exec(
        line,
      ) ?? [];
    if (!byPackage.has(name)) byPackage.set(name, []);
    byPackage.get(name)?.push(output ? (JSON.parse(output) as string).trimEnd() : line);
  }
  return [...byPackage.values()].flat();
}

/** A test with subtests fails when one of them does, so only the innermost are named. */
export function parentFinder(results: { test: string; hasFailed: boolean }[]) {
  const parentsOf = (some: typeof results) =>
    new Set(some.flatMap(({ test }) => Array.from(test.matchAll(/\//g), ({ index }) => test.slice(0, index))));
  const [parents, failedParents] = [parentsOf(results), parentsOf(results.filter(({ hasFailed }) => hasFailed))];
  return (test: string, hasFailed: boolean): boolean => (hasFailed ? failedParents : parents).has(test);
}

function addPackage(reading: Reading, name: string, results: [string, string][], crashed: string | undefined): void {
  const isParent = parentFinder(results.map(([word, test]) => ({ test, hasFailed: word === 'FAIL' })));
  for (const [word, test] of results) {
    if (isParent(test, word === 'FAIL')) continue;
    if (word !== 'FAIL') reading[word === 'PASS' ? 'passed' : 'skipped'].push(nameOf(name, test));
    else reading.failed.push({ name: nameOf(name, test), cause: test === crashed ? 'error' : 'assertion' });
  }
}

export const go: Reader = (wrapped) => {
  const lines = wrapped.some((line) => line.includes('"Action":"output"')) ? unwrapped(wrapped) : wrapped;
  if (!lines.some((line) => PACKAGE.test(line))) return undefined;
  const reading = emptyReading();
  // Only a verbose run is counted.
  const isCounted = lines.some((line) => line.startsWith('=== RUN '));
  let results: [string, string][] = [];
  let crashed: string | undefined;
  for (const line of lines) {
    const [, word, test = ''] = RESULT.exec(line) ?? [];
    if (word) results.push([word, test]);
    if (word === 'FAIL' && isCounted) reading.accounted++;
    if (CRASH.test(line)) crashed ??= results.at(-1)?.[1] ?? '';
    const [, outcome, name = '', notBuilt] = PACKAGE.exec(line) ?? [];
    if (!outcome) continue;
    addPackage(reading, name, results, crashed);
    const isUnexplained = outcome === 'FAIL' && !results.some(([each]) => each === 'FAIL');
    if (isUnexplained) reading.failed.push({ name, cause: notBuilt ? 'load' : 'error' });
    if (isUnexplained || (outcome === 'FAIL' && crashed !== undefined)) reading.finished = false;
    [results, crashed] = [[], undefined];
  }
  return reading;
};
