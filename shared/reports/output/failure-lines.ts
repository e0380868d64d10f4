import { indentedLines } from './output-lines.ts';

/** Takes out of one runner's output what belongs to tests that passed or were skipped. Lines keep their indentation. */
type Filter = (lines: string[]) => string[];

/** Leaves out each stretch from a line that `starts` one up to the line that `ends` it. */
function withoutStretches(lines: string[], starts: (line: string) => boolean, ends: RegExp): string[] {
  let isInside = false;
  return lines.filter((line) => {
    isInside = starts(line) || (isInside && !ends.test(line));
    return !isInside;
  });
}

const namesIn = (lines: string[], pattern: RegExp) => new Set(lines.flatMap((line) => pattern.exec(line)?.[1] ?? []));

/** `go test -json` wraps each line of the usual output in an event. */
function unwrap(line: string): string | string[] {
  if (!/^\{"(?:Time|ImportPath)":.*"Action":"/.test(line)) return line;
  const printed = /"Output":"((?:[^"\\]|\\["\\/bfnrt]|\\u[\da-f]{4})*)/.exec(line.replace(/\p{Cc}/gu, ''))?.[1] ?? '';
  return (JSON.parse(`"${printed}"`) as string).trimEnd() || [];
}

const go: Filter = (wrapped) => {
  const lines = wrapped.flatMap(unwrap);
  const unfailed = namesIn(lines, /^ *--- (?:PASS|SKIP): (\S+)/);
  // Packages may each have a test of one name.
  for (const test of namesIn(lines, /^ *--- FAIL: (\S+)/)) unfailed.delete(test);
  const starts = (line: string) => unfailed.has(/^=== (?:RUN|CONT|NAME) +(\S+)/.exec(line)?.[1] ?? '');
  return withoutStretches(lines, starts, /^(?:=== | *--- [A-Z]+: |panic: |FAIL\b)/);
};

const googleTest: Filter = (lines) => {
  const unfailed = namesIn(lines, /^\[ +(?:OK|SKIPPED) +\] (\S+) \(/);
  const starts = (line: string) =>
    unfailed.has(/^\[ RUN +\] (\S+)/.exec(line)?.[1] ?? '') || /^\S+:\d+: Skipped$|^\[ +(?:OK|SKIPPED) +\] /.test(line);
  return withoutStretches(lines, starts, /^\[[ =-]|^\S+:\d+: Failure$/);
};

/** The documentation format lists every example, indented under its group, before the sections. */
const rspec: Filter = (lines) => {
  const sections = lines.findIndex((line) =>
    /^(?:Pending: \(Failures listed|Failures:$|An error occurred )/.test(line),
  );
  if (sections < 0 || !lines.some((line) => /^\d+ examples?, \d+ failures?/.test(line))) return lines;
  const isListed = (index: number) => index < sections && /^ {2}/.test(lines[index] ?? '');
  const rest = lines.filter((_, index) => !isListed(index) && !isListed(index + 1));
  return withoutStretches(rest, (line) => line.startsWith('Pending: (Failures'), /^(?:Failures:$|Finished in )/);
};

/** Risky and skipped tests fail a run only if the settings say so, and then nothing else has failed. */
const phpunit: Filter = (lines) => {
  if (!lines.some((line) => /^(?:FAILURES|ERRORS)!$/.test(line))) return lines;
  const starts = (line: string) =>
    /^There (?:was|were) \d+ (?:risky|skipped|incomplete) test|^\d+ tests? triggered \d+ (?!.*errors?:)|^ [↩∅☢] /.test(
      line,
    );
  const rest = withoutStretches(lines, starts, /^(?:--|FAILURES!|ERRORS!|Time: .*| [✔✘] .*)$/);
  // --testdox draws a bar beside each message.
  return rest.map((line) => line.replace(/^ +│/, '')).filter((line) => line !== '');
};

const CTEST_RESULT = /^ *\d+\/\d+ Test +#(\d+): .*\.(?: +Passed|\*\*\*(\w.*?)) +[\d.]+ sec$/;

/** With --verbose, each line of a test's output has the test's number, and comes before its result. */
const ctest: Filter = (lines) => {
  if (!lines.some((line) => CTEST_RESULT.test(line))) return lines;
  const printed = new Map<string, string[]>();
  const rest = withoutStretches(lines, (line) => line === 'The following tests did not run:', /^\S/);
  return rest.flatMap((line) => {
    const [, number, text = ''] = /^(\d+): (.*)/.exec(line) ?? [];
    if (number && !printed.has(number) && text.startsWith('Test command: ')) printed.set(number, []);
    else if (number && printed.has(number)) {
      if (text && !/^(?:Working Directory|Test timeout computed to be): /.test(text)) printed.get(number)?.push(text);
    } else {
      const [isResult, test = '', problem] = CTEST_RESULT.exec(line) ?? [];
      if (!isResult) return /^ +Start +\d+: |^test \d+$/.test(line) ? [] : [line];
      if (problem && !/^(?:Skipped|Not Run \(Disabled\))/.test(problem)) return [line, ...(printed.get(test) ?? [])];
    }
    return [];
  });
};

/** A skipped test's name or reason, in the words of Jest, Bun, pytest, unittest and `dotnet test`. */
const SKIPPED =
  /^ *(?:○ skipped |\((?:skip|todo)\) |SKIPPED \[\d+\] |\S+::.* SKIPPED \(|Skipped \S+\.\S+)| \.\.\. skipped ['"]/;

const skippedTests: Filter = (lines) => lines.filter((line) => !SKIPPED.test(line));

/** CTest comes first, since it runs the others. */
const FILTERS = [ctest, googleTest, go, rspec, phpunit, skippedTests];

/** The trimmed lines of a failed check that may be about its failure. */
export const failureLines = (output: string): string[] =>
  FILTERS.reduce((lines, filter) => filter(lines), indentedLines(output)).map((line) => line.trim());
