import { anyOf } from './any-of.ts';
import { type Role, roleOf } from './line-roles.ts';

export type Line = { index: number; text: string; role: Role };

/** PHPUnit and `dotnet test` put a failure's message, in any words and of any length, under one of these lines. */
const BEFORE_MESSAGE = /^(?:\d+\) [\w\\]+::\w+|Error Message:$)/;
const GOOGLETEST_FAILURE = /^(?:\S+:\d+|unknown file): Failure$/;
const CTEST_FAILURE = /^\d+\/\d+ Test +#/;
const STARTS_MESSAGE = anyOf([BEFORE_MESSAGE, GOOGLETEST_FAILURE, CTEST_FAILURE]);
const LAST_LINES = 4;

/** `go test -v` and GoogleTest print a test's messages before they say whether it failed. */
function headingInPlaceOf(text: string, failedInGo: Set<string>): string | undefined {
  const running = failedInGo.size > 0 && /^=== (?:RUN|CONT|NAME) +(\S+)/.exec(text)?.[1];
  if (running && failedInGo.has(running)) return `--- FAIL: ${running}`;
  return /^\[ RUN +\] /.test(text) ? text.replace(/RUN +/, ' FAILED  ') : undefined;
}

/** The lines after `start` that have no role but to go on from it. */
function linesUnder(start: Line, lines: Line[]): Line[] {
  const under: Line[] = [];
  for (let line = lines[start.index + 1]; line; line = lines[line.index + 1]) {
    if (line.role === 'heading' || line.role === 'summary' || STARTS_MESSAGE.test(line.text)) break;
    if (line.role === 'place' && !CTEST_FAILURE.test(start.text)) break;
    if (line.role !== 'noise') under.push(line);
  }
  return under;
}

function markMessage([first, ...rest]: Line[]): void {
  if (first) first.role = 'cause';
  for (const line of rest) line.role = 'detail';
}

/** Gives a role to the lines that have one only by where they stand. */
function markMessages(lines: Line[]): void {
  for (const line of lines) {
    const next = lines[line.index + 1];
    // Jest's message is the one line under a test's name.
    if (next?.role === 'other' && /^● (?!Console$)/.test(line.text)) next.role = 'cause';
    if (!STARTS_MESSAGE.test(line.text)) continue;
    const under = linesUnder(line, lines);
    if (GOOGLETEST_FAILURE.test(line.text)) markMessage([line, ...under]);
    else if (BEFORE_MESSAGE.test(line.text)) markMessage(under);
    // CTest passes on whatever the test printed. Unless that names a cause, its end is the best guess.
    else if (!under.some(({ role }) => role === 'cause')) markMessage(under.slice(-LAST_LINES));
  }
}

export function classify(texts: string[]): Line[] {
  const failedInGo = new Set(texts.flatMap((text) => /^--- FAIL: (\S+)/.exec(text)?.[1] ?? []));
  const lines = texts.map((text, index): Line => {
    const heading = headingInPlaceOf(text, failedInGo);
    return heading ? { index, text: heading, role: 'heading' } : { index, text, role: roleOf(text) };
  });
  markMessages(lines);
  return lines;
}
