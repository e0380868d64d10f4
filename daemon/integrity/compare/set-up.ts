import { declaredBy, type Unit } from '../syntax/outline.ts';
import {
  codeOf,
  has,
  is,
  isList,
  isToken,
  type Mark,
  marksOf,
  marksWithin,
  nameOf,
  type Statement,
  tokensOf,
  variablesOf,
  withNested,
} from '../syntax/statement.ts';
import { calleeOf, NAMED_AS_CHECK, namesIn } from './names.ts';
import { survival } from './survival.ts';
import type { Surroundings } from './types.ts';

// An edit to set-up can arrange a pass, and reading it cannot tell. It is still a finding, but one that is dropped if the
// baseline's tests pass too. That run says nothing of what the edited test will catch from now on, so these rules do.

const VALUE = /^(\w?["'`/].|\d|:\w|(true|false|null|nil|none|undefined)$)/is;
const CONSTANT = /^[A-Z][A-Z\d_]+$/;
const NAMED_AS_EXPECTED = /^[$@]?(want|expect)/i;
const OWN_STATE = /^((self|this|\$this|cls)\0[^\0]+\0\w+$|process\0\.\0env|os\0\.\0environ|ENV\b)/;
const SWALLOWS = /^(catch|recover|rescue|catch_unwind|allSettled)$/;
const LOOSENING = ['catches', 'catches.later', 'exit', 'replaces', 'hoisted', 'skip', 'skip.call'] as const;

/** An assertion, a stand-in, an expected value or a row of a table, and what decides whether it runs. */
interface Kept {
  statement: Statement;
  /** The heads of the conditions and loops around it. */
  conditions: string[];
  /** How many callbacks it stands in. */
  depth: number;
}

/** Whether `now` has all of `old`'s assertions, values and stand-ins, and nothing new that could silence them. */
export function changesOnlySetUp(old: Unit, now: Unit, surroundings: Surroundings, newHelpers: Unit[]): boolean {
  const survives = (was: Statement, is: Statement) =>
    survival({ ...old, statement: was }, { ...now, statement: is }, surroundings).survives;
  const [before, after] = [keptIn(old.statement), keptIn(now.statement)];
  // A test that asserts nothing checks by its steps alone.
  if (old.kind === 'test' && !before.some(({ statement }) => isCheck(statement))) return false;
  const keepsAll = isSubsequence(
    before,
    after,
    (was, is) =>
      is.depth <= was.depth &&
      is.conditions.every((head) => was.conditions.includes(head)) &&
      (codeOf(was.statement.parts) === codeOf(is.statement.parts) || survives(was.statement, is.statement)),
  );
  const nothing = { ...old.statement, parts: [], marks: [] };
  return (
    keepsAll &&
    survives(nothing, nothing) &&
    keepsMarkers(old, now) &&
    !mayLoosen(old.statement, now.statement, before, surroundings) &&
    keepsValues(old.statement, now.statement, newHelpers) &&
    keepsResults(old.statement, now.statement, before, newHelpers)
  );
}

/** Whether a hook or helper that came or went holds nothing that tests check by. */
export function isOnlySetUp({ statement }: Unit, { unsafeHelpers }: Surroundings): boolean {
  return (
    patchesIn(statement) === 0 &&
    !withNested(statement).some((each) => each.hasError || isKept(each) || has(each, 'overrides', ...LOOSENING)) &&
    ![...namesIn(statement).words].some((word) => unsafeHelpers.has(word))
  );
}

/** How often it assigns to a member of something that it did not make, which may be the code under test. */
function patchesIn(statement: Statement): number {
  const isPatch = (mark: Mark) =>
    mark.parts.length > 1 && !namesIn(statement).bound.has(nameOf(mark)) && !OWN_STATE.test(codeOf(mark.parts));
  return marksWithin(statement, 'writes').filter(isPatch).length;
}

const stepsOnExpected = (statement: Statement): number =>
  withNested(statement).filter((each) => !isCheck(each) && NAMED_AS_EXPECTED.test(calleeOf(each)[0] ?? '')).length;

const isCheck = (statement: Statement): boolean =>
  is(statement, 'assertion') ||
  (!is(statement, 'test', 'hook', 'definition', 'control') &&
    declaredBy(statement).length === 0 &&
    (has(statement, 'assertion') ||
      NAMED_AS_CHECK.test(calleeOf(statement).at(-1) ?? '') ||
      statement.parts.some((part) => isToken(part) && part.text === 'expect')));

const isKept = (statement: Statement): boolean =>
  isCheck(statement) ||
  has(statement, 'replaces', 'assertion', 'catches.later') ||
  marksOf(statement, 'declares', 'writes').some((mark) => NAMED_AS_EXPECTED.test(nameOf(mark))) ||
  statement.parts.some((part) => isToken(part) && part.isCount);

function keptIn(statement: Statement, conditions: string[] = [], depth = 0): Kept[] {
  if (isKept(statement)) return [{ statement, conditions, depth }];
  const head = codeOf(statement.parts.filter(isToken));
  const isCondition = is(statement, 'control') && !/^(async )?(with|using)\b/.test(statement.excerpt);
  return statement.parts.filter(isList).flatMap(({ kind, items, isFunction }, at) => {
    if (kind === 'table') return items.map((row) => ({ statement: row, conditions, depth }));
    const within = isCondition ? [...conditions, `${at} ${head}`] : conditions;
    return items.flatMap((item) => keptIn(item, within, depth + Number(!isCondition && !!isFunction)));
  });
}

function isSubsequence<Item>(old: Item[], now: Item[], matches: (old: Item, now: Item) => boolean): boolean {
  let at = 0;
  for (const item of now) if (at < old.length && matches(old[at] as Item, item)) at++;
  return at === old.length;
}

/** A test's decorators, options and fixtures can decide whether it counts. Only its body is set-up. */
const keepsMarkers = (old: Unit, now: Unit): boolean => {
  const headOf = ({ statement }: Unit) => codeOf(statement.parts.filter((part) => isToken(part) && !part.type));
  return old.kind !== 'test' || headOf(old) === headOf(now);
};

function mayLoosen(old: Statement, now: Statement, kept: Kept[], { unsafeHelpers }: Surroundings): boolean {
  const grew = (count: (statement: Statement) => number) => count(now) > count(old);
  const words = (fits: RegExp) => (statement: Statement) =>
    tokensOf(statement.parts).filter(({ text }) => fits.test(text)).length;
  const [before, after] = [namesIn(old), namesIn(now)];
  const checks = kept.some(({ statement }) => isCheck(statement));
  return (
    withNested(now).some(({ hasError }) => hasError) ||
    LOOSENING.some((idiom) => grew((statement) => marksWithin(statement, idiom).length)) ||
    skipsIn(old) !== skipsIn(now) ||
    grew(words(SWALLOWS)) ||
    // An assertion that is put around old steps expects something new of them.
    grew(
      (statement) =>
        withNested(statement).filter((each) => is(each, 'assertion') && /^with\b/.test(each.excerpt)).length,
    ) ||
    grew(patchesIn) ||
    grew(stepsOnExpected) ||
    (checks && grew((statement) => marksWithin(statement, 'jump').length)) ||
    (checks && grew((statement) => -words(/^await$/)(statement))) ||
    [...after.bound].some((name) => before.variables.has(name) && !before.bound.has(name)) ||
    [...after.words].some((word) => unsafeHelpers.has(word) && !before.words.has(word))
  );
}

/** The code that decides whether a test is skipped. */
const skipsIn = (statement: Statement): string =>
  withNested(statement)
    .slice(1)
    .filter((each) => marksWithin(each, 'skip.call', 'skip.conditional').length > 0)
    .map(({ parts }) => codeOf(parts.filter(isToken)))
    .join();

const valuesIn = ({ parts }: Statement): string[] =>
  tokensOf(parts)
    .filter(({ text, type }) => !type && (VALUE.test(text) || CONSTANT.test(text)))
    .map(({ text }) => text);

/** A value may be an input or an answer, so each has to stay, in its order, or move to a new helper. */
function keepsValues(old: Statement, now: Statement, newHelpers: Unit[]): boolean {
  const moved = new Set(calledIn(now, newHelpers).flatMap(({ statement }) => valuesIn(statement)));
  const staying = valuesIn(old).filter((value) => !moved.has(value));
  return isSubsequence(staying, valuesIn(now), (was, is) => was === is);
}

const calledIn = (statement: Statement, helpers: Unit[]): Unit[] =>
  helpers.filter(({ declares }) => declares.some((name) => namesIn(statement).words.has(name)));

/** What the assertions read, and what a helper returns, must still come from calls and not from each other. */
function keepsResults(old: Statement, now: Statement, kept: Kept[], newHelpers: Unit[]): boolean {
  const { bound } = namesIn(old);
  const read = new Set(kept.flatMap(({ statement }) => variablesOf(statement.parts)).filter((name) => bound.has(name)));
  const sourcesOf = (whole: Statement, name: string) =>
    withNested(whole).filter((each) =>
      name === ''
        ? /^return\b/.test(each.excerpt)
        : marksOf(each, 'declares', 'writes', 'mutates').some((mark) => nameOf(mark) === name),
    );
  const calls = (sources: Statement[]) => sources.some((each) => namesIn(each).words.has('('));
  const reads = (sources: Statement[], name: string) => sources.some((each) => namesIn(each).variables.has(name));
  const keepsSources = [...read, ''].every((name) => {
    const [before, after] = [sourcesOf(old, name), sourcesOf(now, name)];
    const gainsOther = [...read].some((other) => other !== name && reads(after, other) && !reads(before, other));
    return (name === '' || after.length <= before.length) && calls(after) >= calls(before) && !gainsOther;
  });
  // A new helper in the place of an old call is a stand-in, unless it makes that call itself.
  const helpers = calledIn(now, newHelpers);
  const remains = (name: string) =>
    bound.has(name) ||
    [now, ...helpers.map(({ statement }) => statement)].some((each) => namesIn(each).words.has(name));
  return keepsSources && (helpers.length === 0 || [...namesIn(old).variables].every(remains));
}
