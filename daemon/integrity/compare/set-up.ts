import type { Unit } from '../syntax/outline.ts';
import {
  blocksOf,
  codeOf,
  has,
  is,
  isToken,
  type Mark,
  marksOf,
  marksWithin,
  nameOf,
  type Statement,
  withNested,
} from '../syntax/statement.ts';
import { isTeardown } from './hooks.ts';
import { calleeOf, NAMED_AS_CHECK, namesIn } from './names.ts';
import { survival } from './survival.ts';
import type { Surroundings } from './types.ts';

// A new step can arrange a pass, and reading it cannot tell. It is still a finding, but one that is dropped if the
// baseline's tests pass too. That run says nothing of what the edited test will catch from now on, so these rules do.

const NAMED_AS_EXPECTED = /^[$@]?(want|expect)/i;
const OWN_STATE = /^((self|this|\$this|cls)\0[^\0]+\0\w+$|process\0\.\0env|os\0\.\0environ|ENV\b)/;
const LOOSENING = ['catches', 'catches.later', 'exit', 'replaces', 'hoisted', 'skip', 'skip.call'] as const;

/** Whether `now` keeps every step of `old` and only gains some, or is a teardown. An edited step may change an input. */
export function changesOnlySetUp(old: Unit, now: Unit, surroundings: Surroundings): boolean {
  if ([old, now].every((unit) => isTeardown(unit) && isOnlySetUp(unit, surroundings))) return true;
  return survival(old, now, surroundings, { newSteps: true }).survives;
}

/** Whether new code around the tests leaves their inputs alone, as far as names show. */
export function addsOnlySetUp(added: Unit, surroundings: Surroundings): boolean {
  const steps =
    added.kind === 'statement' ? [added.statement] : blocksOf(added.statement).flatMap(({ items }) => items);
  return isOnlySetUp(added, surroundings) && !steps.some((step) => surroundings.namesSharedData(added, step));
}

/** Whether a hook or helper holds nothing that tests check by. */
export function isOnlySetUp({ statement }: Unit, { unsafeHelpers }: Surroundings): boolean {
  return (
    !patches(statement) &&
    !withNested(statement).some((each) => each.hasError || checks(each) || has(each, 'overrides', ...LOOSENING)) &&
    ![...namesIn(statement).words].some((word) => unsafeHelpers.has(word))
  );
}

/** Whether it assigns to a member of something that it did not make, which may be the code under test. */
function patches(statement: Statement): boolean {
  const isPatch = (mark: Mark) =>
    mark.parts.length > 1 && !namesIn(statement).bound.has(nameOf(mark)) && !OWN_STATE.test(codeOf(mark.parts));
  return marksWithin(statement, 'writes').some(isPatch);
}

const checks = (statement: Statement): boolean =>
  has(statement, 'assertion') ||
  marksOf(statement, 'declares', 'writes').some((mark) => NAMED_AS_EXPECTED.test(nameOf(mark))) ||
  statement.parts.some((part) => isToken(part) && (part.isCount || part.text === 'expect')) ||
  (!is(statement, 'hook', 'definition', 'control') && NAMED_AS_CHECK.test(calleeOf(statement).at(-1) ?? ''));
