import type { TestCounts } from '../report.ts';

/** Finds one runner's summaries in output whose lines are trimmed and whose spaces are single. */
type Runner = (text: string) => TestCounts[];

const WORDS = {
  passed: /^(?:pass(?:ed|ing|es)?|succeeded|xpassed|flaky|measured|expected fail)$/,
  failed: /^(?:fail(?:ed|ing|ures?)?|errors?|cancelled|timed out|invalid|unexpected successes)$/,
  skipped: /^(?:skip(?:ped|s)?|pending|todo|ignored|xfailed|excluded|incomplete|expected failures|did not run)$/,
};
const WORD = '(?:timed out|did not run|expected fail(?:ures)?|unexpected successes|[a-z]+)';
const NUMBER_FIRST = new RegExp(`\\b(?<count>\\d+) (?:tests? )?(?<word>${WORD})`, 'g');
const WORD_FIRST = new RegExp(`\\b(?<word>${WORD})[:=]? ?(?<count>\\d+)`, 'g');

/** Adds up "2 passed" or "passed: 2". Given a total, whatever neither failed nor was skipped passed. */
function tally(summary: string, pairs: RegExp, total?: string): TestCounts {
  const counts = { passed: 0, failed: 0, skipped: 0 };
  for (const { groups: { word = '', count } = {} } of summary.toLowerCase().matchAll(pairs)) {
    for (const outcome of ['passed', 'failed', 'skipped'] as const) {
      if (WORDS[outcome].test(word)) counts[outcome] += Number(count);
    }
  }
  if (total !== undefined) counts.passed = Math.max(0, Number(total) - counts.failed - counts.skipped);
  return { total: counts.passed + counts.failed + counts.skipped, ...counts };
}

/** A pattern may name the `total`, and the part of its match that holds the `counts`. */
const summary =
  (pattern: RegExp, pairs = NUMBER_FIRST): Runner =>
  (text) =>
    Array.from(text.matchAll(pattern), ({ 0: all, groups }) => tally(groups?.counts ?? all, pairs, groups?.total));

const announced =
  (banner: RegExp, runner: Runner): Runner =>
  (text) =>
    banner.test(text) ? runner(text) : [];

const libtest = summary(/^test result: (?:ok|FAILED)\. \d+ passed;.*/gm);
const gotestsum = summary(/^DONE (?:\d+ runs, )?(?<total>\d+) tests?(?<counts>.*) in [\d.ms]+$/gm);

/** nextest repeats the output of each failed test, which has a libtest summary of its own. */
function cargo(text: string): TestCounts[] {
  const underNextest = /^Starting \d+ tests? across/m.test(text);
  return libtest(text).filter(({ total, failed }) => !(underNextest && total === 1 && failed === 1));
}

/** Without -v or -json, Go names only the tests that failed, which is no count. */
function go(text: string): TestCounts[] {
  const summaries = gotestsum(text);
  if (summaries.length > 0 || !/^=== RUN |"Action":"run"/m.test(text)) return summaries;
  const counts = { total: 0, passed: 0, failed: 0, skipped: 0 };
  const results = /--- (PASS|FAIL|SKIP): \S+ \([\d.]+s\)$|"Action":"(pass|fail|skip)","Package":"[^"\n]*","Test":/gm;
  for (const [, verbose, json] of text.matchAll(results)) {
    const result = json ?? verbose?.toLowerCase();
    counts[result === 'pass' ? 'passed' : result === 'fail' ? 'failed' : 'skipped']++;
    counts.total++;
  }
  return counts.total > 0 ? [counts] : [];
}

export const RUNNERS: Record<string, Runner> = {
  vitest: summary(/^Tests (?:no tests|\d+ [a-z][a-z\d |]* \(\d+\))$/gm),
  jest: summary(/^Tests: (?:\d+ [a-z]+, )*\d+ total$/gm),
  mocha: summary(/^\d+ passing \(\d+\w+\)(?:\n\d+ (?:pending|failing)$){0,2}/gm),
  nodeAndTape: summary(
    /^[#ℹ] tests \d+(?:\n[#ℹ] (?:suites|pass|fail|cancelled|skip|skipped|todo) \d+$){1,7}/gm,
    WORD_FIRST,
  ),
  bun: announced(/^Ran \d+ tests? across/m, summary(/^\d+ (?:pass|fail|skip|todo)$/gm)),
  deno: summary(/^(?:ok|FAILED) \| \d+ passed.*/gm),
  // AVA does not say how many passed once one has failed.
  ava: summary(/^\d+ tests? passed(?:\n\d+ tests? (?:skipped|todo)$){0,2}$/gm),
  playwright: announced(
    /^Running \d+ tests? using \d+ worker/m,
    summary(/^\d+ (?:passed|failed|flaky|skipped|did not run)(?: \([\d.]+\w+\))?$/gm),
  ),
  jasmineAndRspec: summary(/^(?<total>\d+) (?:spec|example)s?, (?<counts>\d+ failures?.*)/gm),
  pytest: summary(/^=+ (?:no tests ran|\d+ [a-z][a-z\d ,]*) in [\d.]+(?:s| seconds)(?: \([\d:]+\))? =+$/gm),
  pytestQuiet: summary(
    /^(?:no tests ran|\d+ (?:passed|failed|skipped|deselected|xfailed|xpassed)[a-z\d ,]*) in [\d.]+s(?: \([\d:]+\))?$/gm,
  ),
  unittest: summary(/^Ran (?<total>\d+) tests? in [\d.]+s$(?<counts>(?:\n(?:OK|FAILED).*)?)/gm, WORD_FIRST),
  go,
  cargo,
  nextest: summary(/^Summary \[ ?[\d.]+s\] [\d/]+ tests? run: (?<counts>.*)/gm),
  // A line for one class goes on to give its time; only a module's summary ends after the counts.
  surefire: summary(
    /^(?:\[[A-Z]+\] )?Tests run: (?<total>\d+), (?<counts>Failures: \d+, Errors: \d+, Skipped: \d+)(?:, Flakes: \d+)?$/gm,
    WORD_FIRST,
  ),
  gradle: summary(/^(?<total>\d+) tests? completed(?<counts>(?:, \d+ [a-z]+)*)$/gm),
  dotnet: summary(/^(?:(?:Passed|Failed|Skipped)! - Failed: \d+, Passed|Test summary: total): \d+.*/gm, WORD_FIRST),
  minitest: summary(/^(?<total>\d+) (?:runs|tests), \d+ assertions, (?<counts>.*)/gm),
  exUnit: summary(/^(?<total>\d+) tests?, (?<counts>\d+ failures?.*)/gm),
  phpunitGreen: summary(/^OK \((?<total>\d+) tests?, \d+ assertions?\)$/gm),
  phpunit: summary(/^Tests: (?<total>\d+), Assertions: \d+(?<counts>.*)/gm, WORD_FIRST),
  ctest: summary(/^\d+% tests passed,?(?<counts>(?: \d+ tests? failed)?) out of (?<total>\d+)$/gm),
};
