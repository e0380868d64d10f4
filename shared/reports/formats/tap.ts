import { stripVTControlCharacters } from 'node:util';
import { plural } from '../../text.ts';
import { LIMITS } from '../limits.ts';
import { indentOf, nameOf } from '../names/reading.ts';
import { addRunFailure, addTest, noTestCases, type Outcome, WHOLE_RUN } from '../test-cases.ts';
import { tooDeep, Unreadable } from '../unreadable.ts';
import type { LineReader } from './line-reader.ts';
import { Diagnostics } from './tap-diagnostics.ts';

type Test = { name: string; outcome: Outcome; diagnostics: Diagnostics };
/** A stream, or the subtests of one result. Those come before the result that names them. */
type Level = { tests: Test[]; count: number; plan?: number; opener?: Test | undefined };

/** Testem writes "skip" in place of "ok". */
const RESULT = /^(ok|not ok|skip(?= \d))(?:\s+\d+\b|(?= |$))(\s+-(?= |$))?(.*)/s;
const PLAN = /^1\.\.(\d+)\s*(#.*)?$/;
const VERSION = /^TAP version \d+$/i;
const DIRECTIVE = /(?:^|\s)#\s*(?:skip|todo).*/is;
const TIMING = /\s+(?:# time=\S+|# in \d+ ms|in \d+ms)$/;
const INDENT = 4;

export const hasTap = (start: string): boolean =>
  /^(?:TAP version \d+|1\.\.\d+ *(?:#.*)?|(?:not )?ok \d+(?: .*)?|Bail out!.*)\s*$/im.test(
    stripVTControlCharacters(start),
  );

const newLevel = (): Level => ({ tests: [], count: 0 });

/** A result with subtests counts only if it failed and none of them did. */
function testsUnder(parent: Test, { tests, count, plan }: Level): Test[] {
  for (const test of tests) {
    test.name = nameOf(parent.name, test.name);
    if (parent.outcome === 'skipped' && test.outcome === 'failed') test.outcome = 'skipped';
  }
  if (parent.outcome === 'passed' && count < (plan ?? 0)) parent.outcome = 'failed';
  const isExplained = tests.some(({ outcome }) => outcome === 'failed');
  const isShown = parent.outcome === 'failed' ? !isExplained : parent.outcome === 'skipped' && count === 0;
  return isShown ? [...tests, parent] : tests;
}

/**
 * The Test Anything Protocol, up to version 14. Streams may follow one another, each with its plan, as when a script
 * runs several test programs. tap-parser is not used, since it drops the failures of a second stream and reports a pass.
 */
export function tapReader(): LineReader {
  const found = noTestCases();
  let levels = [newLevel()];
  let diagnostics: Diagnostics | undefined;
  /** tape names each test in a comment above its assertions. */
  let comment: string | undefined;
  let [hasVersion, followsEmptyPlan, hasBailedOut] = [false, false, false];

  function levelAt(depth: number): Level {
    if (depth > LIMITS.nesting) throw tooDeep();
    while (levels.length <= depth) levels.push(newLevel());
    return levels[depth] as Level;
  }

  /** Takes the levels below `depth` off the stack, as one. */
  function subtestsOf(depth: number): Level | undefined {
    const below = levels.splice(depth + 1);
    return below[0] && { ...below[0], tests: below.flatMap(({ tests }) => tests) };
  }

  function count(tests: Test[]): void {
    for (const { name, outcome, diagnostics } of tests.splice(0)) {
      if (outcome === 'passed' && diagnostics.isSuite) continue;
      addTest(found, outcome, () => ({ name: name || 'unnamed test', message: diagnostics.message }));
    }
  }

  function endStream(): void {
    const { count: results, plan } = levelAt(0);
    for (const { tests } of levels) count(tests);
    levels = [newLevel()];
    if (hasBailedOut || results === plan) return;
    const planned = plan === undefined ? 'no plan, such as "1..3"' : `a plan of ${plan}`;
    throw new Unreadable(`has ${plural(results, 'result')} and ${planned}, so it may be cut short`, {
      incomplete: true,
    });
  }

  function addResult(depth: number, test: Test): void {
    const subtests = subtestsOf(depth) ?? (followsEmptyPlan ? newLevel() : undefined);
    const level = levelAt(depth);
    if (depth === 0) count(level.tests);
    level.count++;
    for (const each of subtests ? testsUnder(test, subtests) : [test]) level.tests.push(each);
  }

  function readResult(depth: number, [, word, dash, rest = '']: RegExpExecArray): void {
    const stream = levelAt(0);
    if (depth === 0 && stream.count === stream.plan) {
      const subtests = levels.splice(1);
      endStream();
      levels.push(...subtests);
    }
    const opensBlock = /\s\{$/.test(rest);
    const description = rest.replace(/\s\{$/, '').replace(DIRECTIVE, '').replace(TIMING, '').trim();
    const outcome = word === 'skip' || DIRECTIVE.test(rest) ? 'skipped' : word === 'ok' ? 'passed' : 'failed';
    const name = nameOf(hasVersion && !dash ? comment : undefined, description.replace(/\\([#\\])/g, '$1'));
    diagnostics = new Diagnostics();
    const test = { name, outcome, diagnostics } as const;
    // node-tap may put the subtests after their result, in braces.
    if (opensBlock) levelAt(depth).opener = test;
    else addResult(depth, test);
    followsEmptyPlan = false;
  }

  function closeBlock(depth: number): void {
    const level = levels[depth];
    if (!level?.opener) return;
    addResult(depth, level.opener);
    level.opener = undefined;
  }

  return {
    read(raw) {
      const line = stripVTControlCharacters(raw).replaceAll('\u00a0', ' ');
      if (diagnostics?.read(line)) return true;
      const [text, depth] = [line.trim(), indentOf(line) / INDENT];
      if (!Number.isInteger(depth)) return true;
      const [result, plan] = [RESULT.exec(text), PLAN.exec(text)];
      if (result || plan || text === '}') closeBlock(depth);
      const stream = levelAt(0);
      if (result) readResult(depth, result);
      else if (plan) {
        if (depth === 0 && stream.plan !== undefined) endStream();
        levelAt(depth).plan = Number(plan[1]);
        // Node reports a file in which no test ran as an empty plan, and then as a result that passed.
        followsEmptyPlan = text === '1..0';
        diagnostics = undefined;
      } else if (depth === 0 && VERSION.test(text)) {
        if (stream.count > 0 || stream.plan !== undefined) endStream();
        [hasVersion, followsEmptyPlan, comment] = [true, false, undefined];
      } else if (/^Bail out!/i.test(text) && !hasBailedOut) {
        hasBailedOut = true;
        endStream();
        addRunFailure(found, { name: WHOLE_RUN, message: text });
      } else if (depth === 0 && text.startsWith('# '))
        comment = text.startsWith('# Subtest') ? undefined : text.slice(2);
      return true;
    },
    finish() {
      closeBlock(0);
      endStream();
      return found;
    },
  };
}
