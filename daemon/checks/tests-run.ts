import type { Criterion } from '../../shared/goal/schema.ts';
import { noTests, type TestReport } from '../../shared/reports/report.ts';
import { readTestCounts } from '../../shared/reports/runner-output.ts';
import { planCommand, textOf } from '../../shared/shell/steps.ts';
import { programName, withoutWrappers } from '../../shared/shell/wrappers.ts';

const BUILD_TOOL = /\b(mvnw?|gradlew?)\b/;
const TEST_TASK = /(?:^|\s)(?!-)\S*(?:\b(?:test|verify|check)|Test)(?=$|[\s'";&|)])/;

/** These print a summary in which tests passed, though none ran. */
const PRETENDS = /^(?:rspec|mocha) (?:.* )?--dry-run(?: |$)/;
/** These list or skip their tests, and print nothing, or nothing that tells such a run from a real one. */
const RUNS_NOTHING = [
  /^go test (?:.* )?--?list[ =]/,
  /^cargo (?:nextest list|test (?:.* )?-- (?:.* )?--list)(?: |$)/,
  /^(?:pytest|py\.test) (?:.* )?--(?:co|collect-only)(?: |$)/,
  /^(?:vitest list|jest (?:.* )?--listTests)(?: |$)/,
  /^(?:dotnet test|phpunit) (?:.* )?--list-tests(?: |$)/,
  /^ctest (?:.* )?(?:-N|--show-only\S*)(?: |$)/,
  /^mvnw? (?:.* )?-D(?:skipTests|maven\.test\.skip)(?:=true)?(?: |$)/,
  /^gradlew? (?:.* )?(?:-m|--dry-run|--test-dry-run)(?: |$)/,
  / --gtest_list_tests(?: |$)/,
];
const NODE_FILTER = / --test-(?:name-pattern|skip-pattern|only)\b/;
/** npm, pnpm and Yarn print a script before they run it. npm and pnpm put its name on the line before. */
const ECHOED_SCRIPT = /^[>$] (.*)$(?!\n> )/gm;

/** The programs of a command that needs no shell, each with its arguments. Any other command is one unknown program. */
const programsIn = (command: string): string[][] =>
  planCommand(command)?.map(({ words }) => withoutWrappers(words.map(textOf))) ?? [[]];

/** What the check ran, each as one line: its own programs, or those of the package script that it called. */
function commandLines(command: string, output: string): string[] {
  const own = programsIn(command);
  const [first = []] = own;
  const callsScript = own.length === 1 && /^(?:npm|pnpm|yarn)$/.test(programName(first[0]));
  const scripts = callsScript
    ? Array.from(output.slice(0, 2_000).matchAll(ECHOED_SCRIPT), ([, script = '']) => script)
    : [];
  const programs = scripts.length > 0 ? scripts.flatMap(programsIn) : own;
  return programs.map(([program, ...args]) => [programName(program), ...args].join(' '));
}

/** From Node 22, a file whose tests were all filtered out passes as one test. With no filter, that is a plain script. */
function withoutEmptyFiles(counts: TestReport, output: string): TestReport {
  const files = Math.min(counts.passed, output.match(/^✔ \S+\.[cm]?[jt]s \([\d.]+ms\)$/gm)?.length ?? 0);
  return { ...counts, total: counts.total - files, passed: counts.passed - files };
}

/** The tests that a check ran, by its output and its command. Undefined where they do not tell. */
export function testsRun({ verify_command, verify_pattern }: Criterion, output: string): TestReport | undefined {
  const command = verify_command ?? '';
  const counts = readTestCounts(output);
  // A Maven or Gradle build passes through a test phase, but need not find tests there.
  if (BUILD_TOOL.test(command) && !TEST_TASK.test(command)) return counts?.total ? counts : undefined;
  // A pattern shows that the list itself is what the user checks.
  if (verify_pattern) return counts;
  const runsNothing = (line: string) =>
    PRETENDS.test(line) || (!counts && RUNS_NOTHING.some((each) => each.test(line)));
  const lines = commandLines(command, output);
  if (lines.every(runsNothing)) return noTests();
  return counts && lines.some((line) => NODE_FILTER.test(line)) ? withoutEmptyFiles(counts, output) : counts;
}
