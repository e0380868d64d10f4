import type { Language } from '../syntax/languages.ts';
import { declaredBy, isTest } from '../syntax/outline.ts';
import {
  blocksOf,
  has,
  is,
  isList,
  marksOf,
  marksWithin,
  nameOf,
  type Statement,
  tokensOf,
  variablesOf,
  withNested,
} from '../syntax/statement.ts';
import { namesIn } from './names.ts';

/** Where a new statement stands in code that was there before. */
export interface Place {
  language: Language;
  /** The whole of the old test or helper. */
  old: Statement;
  /** Whether old code that runs after this place reads the variable. */
  isReadLater(name: string): boolean;
  /** It follows the last statement of a test. */
  endsTest: boolean;
  /** The statement may call anything, since no old check can be reached by it. */
  mayCall: boolean;
  /** Variables that new statements declared, and that cannot lead to an old one. */
  fresh: Set<string>;
  /** Helpers that skip, exit or replace code when they are called. */
  unsafeHelpers: ReadonlySet<string>;
}

/** Whether a new statement leaves the old ones around it checking what they checked before. */
export function isHarmless(statement: Statement, place: Place): boolean {
  const { old, endsTest } = place;
  if (statement.hasError || marksWithin(statement, 'exit', 'hoisted').length > 0 || has(statement, 'catches.later'))
    return false;
  if (changesOldVariable(statement, place)) return false;
  if (isTest(statement) || is(statement, 'group')) return true;
  if (leavesEarly(statement) && !(endsTest && place.language !== 'python')) return false;

  // Old callbacks can still run after the test's last statement.
  const isPastAllOldCode = endsTest && !hasCallbacks(old);
  const isUnsafe =
    marksWithin(statement, 'replaces').length > 0 ||
    [...namesIn(statement).words].some((word) => place.unsafeHelpers.has(word));
  if (isUnsafe && !isPastAllOldCode) return false;
  noteFreshVariables(statement, place);
  return endsTest || place.mayCall || onlyChecks(statement, place);
}

/** Whether an import inside a test gives a new meaning to a name that the test took from outside. */
export function hidesOuterName(statement: Statement, old: Statement): boolean {
  const words = tokensOf(statement.parts).map(({ text }) => text);
  const names = words[0] === 'from' ? words.slice(words.indexOf('import')) : words;
  const imports = withNested(old).filter((each) => is(each, 'import'));
  const { variables } = namesIn(old);
  return names.some((name) => variables.has(name) && !imports.some((each) => namesIn(each).words.has(name)));
}

/** Asserts, declares, or works on new variables alone. A call to anything else could be arranging a pass. */
function onlyChecks(statement: Statement, place: Place): boolean {
  if (is(statement, 'assertion', 'harmless', 'log', 'import') || isTest(statement) || declaredBy(statement).length > 0)
    return true;
  if (is(statement, 'control')) {
    return blocksOf(statement).every(({ items }) =>
      items.every((nested) => {
        noteFreshVariables(nested, place);
        return onlyChecks(nested, place);
      }),
    );
  }
  const [subject, ...others] = variablesOf(statement.parts);
  const isAssigned = marksOf(statement, 'writes').some(({ leads, parts }) => leads && parts.length === 1);
  return (
    isAssigned || (subject !== undefined && place.fresh.has(subject) && !others.some((name) => isOldLocal(name, place)))
  );
}

const isOldLocal = (name: string, { old, fresh }: Place) =>
  namesIn(old).bound.has(name) && !fresh.has(name) && !isRunnerHandle(name);

/** The parameter through which Go and node:test report. */
const isRunnerHandle = (name: string) => name === 't' || name === 'self' || name === '$this';

function noteFreshVariables(statement: Statement, place: Place): void {
  const rebound = marksOf(statement, 'writes').filter(({ leads, parts }) => leads && parts.length === 1);
  const declared = [...declaredBy(statement), ...rebound.map(nameOf)];
  const sources = variablesOf(statement.parts).filter((name) => !declared.includes(name));
  if (sources.some((name) => isOldLocal(name, place) && place.isReadLater(name))) return;
  for (const name of declared) place.fresh.add(name);
}

function changesOldVariable(statement: Statement, place: Place): boolean {
  const { old, isReadLater, fresh, endsTest } = place;
  const { variables, bound } = namesIn(old);
  // A declaration can hide an outer name from the whole of its block, the lines above it included.
  const hides = (name: string) =>
    isRunnerHandle(name) || isReadLater(name) || (variables.has(name) && !bound.has(name));
  if (!isTest(statement) && declaredBy(statement).some((name) => name !== '_' && hides(name))) return true;

  const own = marksWithin(statement, 'declares', 'binds', 'parameter');
  // A `var` reaches no further than the function of the subtest that it stands in.
  const isOwnFunction = isTest(statement) && place.language === 'javascript';
  const inner = new Set(own.filter(({ idioms }) => isOwnFunction || !idioms.has('writes')).map(nameOf));
  const declared = new Set(own.map(nameOf));
  return marksWithin(statement, 'writes', 'mutates').some((mark) => {
    const name = nameOf(mark);
    if (name === '_' || inner.has(name) || (fresh.has(name) && !isReadLater(name))) return false;
    const isRebinding = mark.idioms.has('writes') && mark.parts.length === 1;
    if (isRebinding && isRunnerHandle(name)) return true;
    const isLocal = bound.has(name) || declared.has(name);
    // What is changed in place, or lives outside the test, may be reached under another name.
    return isReadLater(name) || !(endsTest || (isRebinding && isLocal) || (declared.has(name) && !variables.has(name)));
  });
}

/** An assertion may return once it has failed, and a function may return from itself. */
function leavesEarly(statement: Statement): boolean {
  if (is(statement, 'assertion') && is(statement, 'control') && blocksOf(statement).length === 1) return false;
  const isLoop = has(statement, 'iterated');
  return (
    marksOf(statement, 'jump').length > 0 ||
    statement.parts
      .filter(isList)
      .filter(({ isFunction }) => !isFunction)
      .some(({ items }) =>
        items.some((nested) => leavesEarly(nested) && !(isLoop && /^(break|continue)\b/.test(nested.excerpt))),
      )
  );
}

export const hasCallbacks = (test: Statement): boolean =>
  withNested(test)
    .slice(1)
    .some((statement) => blocksOf(statement).some(({ isFunction }) => isFunction));
