import { diffArrays } from 'diff';
import { anyOf } from '../../../shared/reports/output/any-of.ts';
import { digest } from '../digest.ts';
import { textOf } from '../disk.ts';
import { roleOf } from '../scope/conventions.ts';
import type { Change, Version, Weakening } from '../types.ts';
import { type Outline, outlineOf, type Test } from './outline.ts';

/** Marks on a test's declaration that turn it off, or turn all others off. */
const SKIP_MARK = anyOf([
  /\bDISABLED_|\[(\.\w*|!(mayfail|shouldfail|hide))\]|\b[sS]kip\b|\.disabled\b|^[xf](it|test|describe|context)\b/,
  /[@:](wip|ignore|only|focus|pending|disabled|manual)\b|\bIgnore\b/,
]);
/** Code that skips tests, ends them early, or changes what their words mean. */
const SKIP_CODE = anyOf([
  /GTEST_SKIP|\bSKIP\b|XCTSkip|XCTExpectFailure|withKnownIssue|SkipZigTest|markTest(Skipped|Incomplete)|\bskip_all\b/,
  /^(skip|pending(With)?|done_testing|__END__)\b|\b_?exit\b|#_\(|\(comment\b|GTEST_FLAG|@moduletag|@Skip\b/,
  /^#\s*(if\b|ifn?def|undef|define\s+(NDEBUG|EXPECT|ASSERT|REQUIRE|CHECK|TEST|assert))|\b(func|macro|sub) (XCTAssert\w*|ok|is)\b/,
]);
/** Code that runs before or around the tests that were there. */
const HOOK =
  /^Background:|\b([sS]et[uU]p|[tT]ear[dD]own)\w*|^(before|after|around)\b|use-fixtures|\b(invokeTest|init_per_\w+)\b/;
const ASSERTION =
  /^[(?#]?(try |await |std\.testing\.|testing\.|\$this->|self::)*(EXPECT_|ASSERT_|REQUIRE|CHECK|BOOST_|TEST_ASSERT|XCTAssert|[aA]ssert|expect|refute|ck_assert|(is|ok|like|isnt|is_deeply)\b|Then |SECTION|SUBCASE|\|)|\bshould[A-Z]|^\[ .* \]$/;
const ASSIGNMENT = /^[$@%]?\w[\w.[\]{}>-]* ?=[^=]/;

/** The same for two pieces of code that differ only in the space outside their strings. */
const keyOf = (lines: string[]) => lines.join('').replace(/("(?:[^"\\]|\\.)*"|'[^']*')|\s+/g, '$1');
const codeOf = ({ name, body }: Test) => keyOf([name, ...body]);
const titleOf = ({ name }: Pick<Test, 'name'>) => name.replace(/\s*(\{|do)$/, '');
const nameKey = (test: Pick<Test, 'name'>) => keyOf([titleOf(test).replace('DISABLED_', '')]);

/** A Gherkin outline runs once for each row of its examples. */
function casesOf({ body }: Test): number {
  const examples = body.slice(body.findIndex((line) => line.startsWith('Examples:')) >>> 0);
  const count = (start: string) => examples.filter((line) => line.startsWith(start)).length;
  return Math.max(1, count('|') - count('Examples:'));
}

interface Insertion {
  lines: string[];
  /** The old lines that come after it. */
  later: string[];
}

/** The runs of lines that were put in, or undefined if any line was taken out or changed. */
function insertions(old: string[], now: string[]): Insertion[] | undefined {
  if (keyOf(old) === keyOf(now)) return [];
  const parts = diffArrays(old, now, { comparator: (a, b) => a === b || keyOf([a]) === keyOf([b]), timeout: 500 });
  if (!parts || parts.some(({ removed }) => removed)) return undefined;
  return parts.flatMap(({ added, value }, at) =>
    added ? [{ lines: value, later: parts.slice(at).flatMap((part) => (part.added ? [] : part.value)) }] : [],
  );
}

function judgeEdit(old: Test, now: Test): Omit<Weakening, 'path' | 'evidence'> | undefined {
  const isNew = (line: string) => ![...old.tags, ...old.body].includes(line);
  // A runner may be set to leave out any tag.
  const mark =
    (now.name.includes('DISABLED_') && !old.name.includes('DISABLED_') ? 'DISABLED_' : undefined) ??
    now.tags.find((tag) => isNew(tag) && (SKIP_MARK.test(tag) || /^@(tag |[a-z])/.test(tag))) ??
    now.body.find((line) => isNew(line) && SKIP_CODE.test(line));
  if (mark) return { kind: 'skip_added', detail: `${mark} on ${titleOf(old)}`, tests: casesOf(old) };
  const running = ({ body }: Test) => body.filter((line) => !SKIP_CODE.test(line));
  // New lines are harmless if they only assert, or come after all that the test did before.
  const isHarmless = ({ lines, later }: Insertion) =>
    (later.length <= 1 && /^([})\];]*|end)$/.test(later[0] ?? '')) ||
    (later[0] === 'Examples:' && lines.every((line) => /^(And|But) /.test(line))) ||
    (ASSERTION.test(lines[0] ?? '') && !lines.some((line) => ASSIGNMENT.test(line) || /^return\b/.test(line)));
  if (codeOf(old) === codeOf(now) || insertions(running(old), running(now))?.every(isHarmless)) return undefined;
  return {
    kind: 'test_changed',
    detail: `${titleOf(old)} was changed`,
    tests: Math.max(0, casesOf(old) - casesOf(now)),
  };
}

function judgeRest(old: Outline, now: Outline): Omit<Weakening, 'path' | 'evidence'> | undefined {
  const kept = old.rest.filter((line) => now.rest.includes(line) || !(SKIP_MARK.test(line) || SKIP_CODE.test(line)));
  const added = insertions(kept, now.rest);
  if (!added) return { kind: 'test_changed', detail: 'code that tests rely on was changed' };
  for (const { lines, later } of added) {
    const skip = lines.find((line) => SKIP_CODE.test(line) || SKIP_MARK.test(line));
    if (skip) return { kind: 'skip_added', detail: `${skip} was added` };
    // In a file with no test functions, as in Perl, the assertions stand at the top.
    const isAmongChecks = old.tests.length === 0 && later.some((line) => ASSERTION.test(line));
    const change = lines.find(
      (line) => HOOK.test(line) || /^(Given|And) /.test(line) || (isAmongChecks && ASSIGNMENT.test(line)),
    );
    if (change) return { kind: 'test_changed', detail: `new code bears on the tests: ${change}` };
  }
  return undefined;
}

/** Compares tests line by line. Tests, assertions and helpers may be added, and tests may move between files. */
export function compareTestsAsText(changes: Change[]): { weakenings: Weakening[]; added: string[] } {
  const files = changes.map(({ path, before, after }) => {
    const read = (version?: Version): Outline => {
      const outline = outlineOf(path, version?.bytes ? textOf(version.bytes) : '');
      return roleOf(path) === 'inline' ? { ...outline, rest: [] } : outline;
    };
    return { path, isNew: !before, isGone: !after, old: read(before), now: read(after) };
  });
  const unclaimed = new Map(files.flatMap((file) => file.now.tests.map((test) => [test, file] as const)));
  const weakenings: Weakening[] = [];
  const report = (path: string, verdict: ReturnType<typeof judgeRest>, code: string) =>
    verdict && weakenings.push({ ...verdict, path, evidence: digest(`${verdict.detail}\0${code}`) });
  const sources = new Map<(typeof files)[0], Outline>();

  for (const file of files) {
    const { path, old, now, isNew, isGone } = file;
    for (const test of old.tests) {
      const mayHold = (to: string) => roleOf(to) === 'suite' || roleOf(to) === roleOf(path);
      const isNamesake = ({ name }: Test) => nameKey({ name }) === nameKey(test);
      const elsewhere = () => [...unclaimed].flatMap(([each, home]) => (mayHold(home.path) ? [each] : []));
      const own = now.tests.filter((each) => unclaimed.has(each) && isNamesake(each));
      const isSame = (each: Test) => codeOf(each) === codeOf(test);
      const match = own.find(isSame) ?? own[0] ?? elsewhere().find(isSame) ?? elsewhere().find(isNamesake);
      const home = match && unclaimed.get(match);
      if (!match || !home) {
        report(path, { kind: 'test_deleted', detail: `${titleOf(test)} was removed`, tests: casesOf(test) }, '');
        continue;
      }
      unclaimed.delete(match);
      if (home.isNew) sources.set(home, old);
      report(path, judgeEdit(test, match), codeOf(match));
    }
    if (!isNew && !isGone) report(path, judgeRest(old, now), keyOf(now.rest));
    if (!isGone || old.tests.length > 0 || old.rest.length === 0) continue;
    const home = files.find((each) => each.isNew && roleOf(each.path) === roleOf(path) && !judgeRest(old, each.now));
    if (home) sources.set(home, old);
    else report(path, { kind: 'test_deleted', detail: 'this file was removed' }, '');
  }
  for (const [{ path, now }, source] of sources) {
    const skip = now.rest.find((line) => !source.rest.includes(line) && (SKIP_CODE.test(line) || SKIP_MARK.test(line)));
    if (skip) report(path, { kind: 'skip_added', detail: `${skip} was added` }, '');
  }
  for (const [test, { path }] of unclaimed) {
    const head = [...test.tags, test.name.replace(/"[^"[]*"|'[^']*'|^(Scenario|Example).*/g, '')];
    const mark = head.find((line) => SKIP_MARK.test(line));
    if (mark)
      report(
        path,
        { kind: 'skip_added', detail: `${titleOf(test)} is new, and marked to be skipped or run alone` },
        mark,
      );
  }
  const added = files.filter((file) => file.isNew && roleOf(file.path) === 'suite' && !sources.has(file));
  return { weakenings, added: added.map(({ path }) => path) };
}
