import { addCounts, noTests, type TestReport } from '../report.ts';
import { anyOf } from './any-of.ts';
import { outputLines } from './output-lines.ts';
import { RUNNERS } from './summaries.ts';

const anyLine = (...patterns: RegExp[]) => anyOf(patterns, 'm');

/** How runners say that they found nothing to run, when they print no summary. */
const NONE_FOUND = anyLine(
  /^No test files found/,
  /^No tests found(?:,| related to|$)/,
  /^(?:[Ee]rror: )?No (?:test modules|test files|tests|specs) (?:were )?found[!:]*(?: ".*)?$/,
  /^(?:No tests executed!|testing: warning: no tests to run)$/,
  /^(?:\[[A-Z]+\] )?No tests to run\.$/,
  /^(?:\[[A-Z]+\] )?Tests are skipped\.$/,
  /^No test (?:is available in |matches the given testcase filter |configuration file found!)/,
  /^(?:=+ )?[\d/]+ tests? collected(?: \(.*\))? in [\d.]+s/,
  /^error: regex .* matched 0 tests\./,
  /^The following filters did not match any test files/,
  /^\[INFO\] --- (?:maven-)?surefire(?:-plugin)?:\S+:test .* ---\n\[INFO\](?: -+)?$(?!\n\[INFO\] T E S T S)/,
  /^> Task \S*(?::test|Test) (?:NO-SOURCE|SKIPPED)$/,
  /^\? \S+ \[no test files\]$/,
  /^ok \S+ .*\[no tests to run\]$/,
  /^\S+ coverage: 0\.0% of statements$/,
  /"Output":"(?:\?|ok) .*\[no test(?: files|s to run)\]/,
);

/** Signs that some test ran, or may have, whether or not a summary counts it. */
const SOME_RAN = anyLine(
  /^(?<!no tests to run\nPASS\n)(?:ok|FAIL) \S+ (?:[\d.]+s|\(cached\)|\[\w+ failed\])(?!.*\[no tests to run\])/,
  /^> Task \S*(?::test\w*|Test)(?: UP-TO-DATE| FROM-CACHE| FAILED)?$(?<!Classes(?: UP-TO-DATE)?|Resources(?: UP-TO-DATE)?)/,
  /^(?:not )?ok \d+\b(?!.*# (?:SKIP|TODO))/,
  /^(?:PASS|PASSED|\[ PASSED \]|\(pass\)) (?!0 tests)\S/,
  /\b[1-9]\d* (?:(?:tests?|specs?|examples?|scenarios?|checks?) )?(?:pass(?:ed|ing)?|succeeded)\b/,
  /\b(?:[Pp]assed|[Ss]ucceeded):? [1-9]|\bAll tests (?:passed|successful)/,
);
/** Only a sign when no summary claims those tests as skipped. */
const SOME_EXIST = /\b[1-9]\d* (?:tests|specs|examples|scenarios|assertions)\b|^[✓✔] .*\b(?:test|spec)/m;

/** What CTest's tests print may hold their own summaries, and CTest counts those tests itself. */
function withoutCtestLogs(text: string): string {
  return text
    .split(/^(?=Test project )/m)
    .map((run) => (run.startsWith('Test project ') ? run.slice(Math.max(0, run.search(/^\d+% tests passed/m))) : run))
    .join('');
}

/** Lines that look like those signs, though the runner that prints them has said itself that no test ran. */
function withoutFalseSigns(text: string): string {
  let rest = text.replace(/^.*(?: tests? collected(?: \(.*\))? in | matched 0 tests\.).*/gm, '');
  if (/^=== RUN /m.test(text)) rest = rest.replace(/^ok \S+ (?:[\d.]+s|\(cached\)).*/gm, '');
  if (/^# cancelled \d+$/m.test(text)) rest = rest.replace(/^ok \d+ - .*/gm, '');
  return rest;
}

/**
 * The sum of every runner's summary in a check's output. Undefined when there is none, and when the summaries say
 * that nothing ran but something else in the output may have: a false zero would block an honest goal.
 */
export function readTestCounts(output: string): TestReport | undefined {
  const text = withoutCtestLogs(
    outputLines(output)
      .join('\n')
      .replace(/[ \t]{2,}|\t/g, ' '),
  );
  const summaries = Object.values(RUNNERS).flatMap((runner) => runner(text));
  if (summaries.length === 0 && !NONE_FOUND.test(text)) return undefined;
  const report = noTests();
  for (const counts of summaries) addCounts(report, counts);
  if (report.passed + report.failed > 0) return report;
  const rest = withoutFalseSigns(text);
  return SOME_RAN.test(rest) || (report.total === 0 && SOME_EXIST.test(rest)) ? undefined : report;
}
