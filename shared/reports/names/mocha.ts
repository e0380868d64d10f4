import { causeOf, emptyReading, indentOf, nameOf, Outline, type Reader } from './reading.ts';

const SUMMARY = /^ {2}\d+ passing \(\d+\w+\)$/;
const LISTED = /^ +([✔✓-]|\d+\)) (.+?)(?: \(\d+ms\))?$/;
const MAX_DEPTH = 30;

/** A failure's titles stand on lines of their own, each indented further, and the last ends in a colon. */
function failureAt(lines: string[], start: number) {
  const titles = [lines[start]?.replace(/^ *\d+\) /, '') ?? ''];
  for (const line of lines.slice(start + 1, start + MAX_DEPTH)) {
    if (indentOf(line) !== 5 + 2 * titles.length) break;
    titles.push(line.trim());
  }
  return { name: nameOf(...titles).replace(/:$/, ''), cause: causeOf(lines[start + titles.length] ?? '') };
}

export const mocha: Reader = (lines) => {
  if (!lines.some((line) => SUMMARY.test(line))) return undefined;
  const reading = emptyReading();
  const outline = new Outline();
  let [next, last] = [1, 0];
  for (const [index, line] of lines.entries()) {
    const failing = /^ {2}(\d+) failing$/.exec(line)?.[1];
    const [, mark, title] = LISTED.exec(line) ?? [];
    if (failing) [next, last] = [1, Number(failing)];
    else if (next <= last) {
      if (!line.startsWith(`  ${next}) `)) continue;
      reading.failed.push(failureAt(lines, index));
      next++;
    } else if (mark) {
      const name = nameOf(...outline.above(indentOf(line)), title);
      if (!mark.endsWith(')')) reading[mark === '-' ? 'skipped' : 'passed'].push(name);
    } else if (/^( {2})+\S/.test(line)) outline.open(indentOf(line), line.trim());
  }
  // A failed hook leaves out the rest of its suite.
  const finished = !reading.failed.some(({ name }) => /"(?:before|after) (?:all|each)" hook/.test(name));
  return { ...reading, finished, accounted: reading.failed.length };
};
