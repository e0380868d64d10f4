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

const UNDER_NEXTEST = /^Starting \d+ tests? across [\s\S]*?(?=^Running .*\(\S+\)$|^Doc-tests \S+$|(?![\s\S]))/gm;

/** nextest repeats a test's output, which has a libtest summary of its own. Cargo may run the doctests afterwards. */
const cargo: Runner = (text) => libtest(text.replace(UNDER_NEXTEST, ''));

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

const GOOGLETEST =
  /^(?:\[=+\] (\d+) tests? from .* ran\..*\n)?\[ PASSED \] (\d+) tests?\.(?:\n\[ SKIPPED \] (\d+) test)?/gm;

/** The rest have failed. With --gtest_brief, no line counts them. */
const googleTest: Runner = (text) =>
  Array.from(text.matchAll(GOOGLETEST), ([, ...figures]) => {
    const [total = 0, passed = 0, skipped = 0] = figures.map((figure) => Number(figure ?? 0));
    const failed = Math.max(0, total - passed - skipped);
    return { total: passed + failed + skipped, passed, failed, skipped };
  });

const countOf = (text: string, pattern: RegExp) => text.match(pattern)?.length ?? 0;

/** Corrects the last summary by what the lines before it show. */
function corrected(summaries: TestCounts[], correct: (last: TestCounts) => Partial<TestCounts>): TestCounts[] {
  const last = summaries.at(-1);
  if (!last) return [];
  const { passed, failed, skipped } = { ...last, ...correct(last) };
  return [...summaries.slice(0, -1), { total: passed + failed + skipped, passed, failed, skipped }];
}

const unittestSummaries = summary(
  /^Ran (?<total>\d+) tests? in [\d.]+s$(?<counts>(?:\n(?:OK|FAILED).*)?)/gm,
  WORD_FIRST,
);

/** unittest's marks of progress, which a test's log or a warning may follow on the same line. */
const PROGRESS = /^[.sxFEu]+(?=$|[A-Z[\d]|\/\S+\.py:\d+: )/gm;

/** "Ran 4 tests" leaves out a class that was skipped whole, and "failures=3" counts each subtest. */
function oneUnittestRun(text: string): TestCounts[] {
  const listed = Array.from(text.matchAll(/^={20,}\n(?:FAIL|ERROR): (\S+ \([\w.]+\))/gm), ([, test]) => test);
  const ran = Number(/^Ran (\d+) tests? in/m.exec(text)?.[1]);
  const [progress = ''] = text.split(/^[-=]{70}$/m, 1);
  const shown = countOf(progress.match(PROGRESS)?.join('') ?? '', /\./g) + countOf(progress, /(?:^| \.\.\. )ok$/gm);
  return corrected(unittestSummaries(text), ({ failed: counted, skipped }) => {
    const failed = Math.max(0, counted - listed.length + new Set(listed).size);
    return { failed, passed: Math.max(ran - failed - skipped, Math.min(shown, ran - failed), 0) };
  });
}

function unittest(text: string): TestCounts[] {
  let start = 0;
  return Array.from(text.matchAll(/^Ran \d+ tests? in [\d.]+s$(?:\n(?:OK|FAILED).*)?/gm)).flatMap(
    ({ index, 0: end }) => {
      const run = text.slice(start, index + end.length);
      start = index + end.length;
      return oneUnittestRun(run);
    },
  );
}

const ctestSummaries = summary(/^\d+% tests passed,?(?<counts>(?: \d+ tests? failed)?) out of (?<total>\d+)$/gm);

/** CTest counts a skipped test as passed, and leaves a disabled one out. */
const ctest: Runner = (text) =>
  corrected(ctestSummaries(text), ({ passed }) => {
    const skipped = countOf(text, /^\d+ - .+ \(Skipped\)$/gm);
    return { passed: Math.max(0, passed - skipped), skipped: skipped + countOf(text, /^\d+ - .+ \(Disabled\)$/gm) };
  });

const nodeSummaries = summary(
  /^[#ℹ] tests \d+(?:\n[#ℹ] (?:suites|pass|fail|cancelled|skip|skipped|todo) \d+$){1,7}/gm,
  WORD_FIRST,
);

/** Node counts a file in which no test ran as one that passed. */
const nodeAndTape: Runner = (text) =>
  corrected(nodeSummaries(text), ({ passed }) => ({
    passed: Math.max(0, passed - countOf(text, /^1\.\.0\n# Subtest: (\S+\.[cm]?[jt]s)\nok \d+ - \1$/gm)),
  }));

export const RUNNERS: Record<string, Runner> = {
  vitest: summary(/^Tests (?:no tests|\d+ [a-z][a-z\d |]* \(\d+\))$/gm),
  jest: summary(/^Tests: (?:\d+ [a-z]+, )*\d+ total$/gm),
  mocha: summary(/^\d+ passing \(\d+\w+\)(?:\n\d+ (?:pending|failing)$){0,2}/gm),
  nodeAndTape,
  bun: announced(/^Ran \d+ tests? across/m, summary(/^\d+ (?:pass|fail|skip|todo)$/gm)),
  deno: summary(/^(?:ok|FAILED) \| \d+ passed.*/gm),
  // AVA does not say how many passed once one has failed.
  ava: summary(/^(?:\d+ tests? passed|(?<=^─\n)\d+ tests? (?:skipped|todo))(?:\n\d+ tests? (?:skipped|todo)$){0,2}$/gm),
  playwright: announced(
    /^Running \d+ tests? using \d+ worker/m,
    summary(/^\d+ (?:passed|failed|flaky|skipped|did not run)(?: \([\d.]+\w+\))?$/gm),
  ),
  jasmineAndRspec: summary(/^(?<total>\d+) (?:spec|example)s?, (?<counts>\d+ failures?.*)/gm),
  pytest: summary(/^=+ (?:no tests ran|\d+ [a-z][a-z\d ,]*) in [\d.]+(?:s| seconds)(?: \([\d:]+\))? =+$/gm),
  pytestQuiet: summary(
    /^(?:no tests ran|\d+ (?:passed|failed|skipped|deselected|xfailed|xpassed|errors?)[a-z\d ,]*) in [\d.]+s(?: \([\d:]+\))?$/gm,
  ),
  unittest,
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
  dotnetVerbose: summary(
    /^Total tests: (?<total>\d+)(?<counts>(?:\n(?:Passed|Failed|Skipped): \d+$){1,3})/gm,
    WORD_FIRST,
  ),
  dotnetTestingPlatform: summary(/^total: \d+\nfailed: \d+\nsucceeded: \d+\nskipped: \d+$/gm, WORD_FIRST),
  googleTest,
  minitest: summary(/^(?<total>\d+) (?:runs|tests), \d+ assertions, (?<counts>.*)/gm),
  exUnit: summary(/^(?<total>\d+) tests?, (?<counts>\d+ failures?.*)/gm),
  phpunitGreen: summary(/^OK \((?<total>\d+) tests?, \d+ assertions?\)$/gm),
  phpunit: summary(/^Tests: (?<total>\d+), Assertions: \d+(?<counts>.*)/gm, WORD_FIRST),
  ctest,
};
