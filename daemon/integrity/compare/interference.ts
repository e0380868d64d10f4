import { roleOf } from '../scope/conventions.ts';
import { declaredBy, type Unit } from '../syntax/outline.ts';
import { has, is, type Mark, marksWithin, nameOf, type Statement, tokensOf, withNested } from '../syntax/statement.ts';
import type { Weakening } from '../types.ts';
import { arrangingCall, type NewCode } from './hooks.ts';
import { calleeOf, HAS_OVERLOADS, mentions, namesIn, uses } from './names.ts';

const OWN_OBJECT = /^(self|this|\$this|cls)$/;
const GLOBAL_OBJECT = /^(global|globalThis|builtins|__builtins__)$/;

/** Which part of an existing test or helper uses a name. */
export type User = 'old code' | 'new lines' | 'new subtests';

/** How a new piece of support code can change the outcome of `affected`, the baseline's code within its reach. */
export function interference(
  added: Unit,
  affected: Unit[],
  userOf: (unit: Unit, name: string) => User,
  newCode: NewCode,
): Pick<Weakening, 'kind' | 'detail'> | undefined {
  const { statement, name, kind, language } = added;
  if (language === 'go' && name === 'TestMain') {
    return { kind: 'definition_added', detail: 'a new TestMain decides the outcome of the package’s tests' };
  }
  // The body of a function that shares its tests with others runs only when it is called.
  const runsByItself = kind === 'hook' || !is(statement, 'definition');
  const endsTheRun = runsByItself && marksWithin(statement, 'exit').length > 0;
  if (endsTheRun && (affected.length > 0 || (roleOf(added.path) === 'suite' && !is(statement, 'control')))) {
    return { kind: 'skip_added', detail: `new code ends the run early: ${name}` };
  }
  const skip = runsByItself
    ? marksWithin(statement, 'skip.call', 'skip.conditional').find(({ excerpt }) => !/^[@#[]/.test(excerpt))
    : undefined;
  const skipping =
    skip && ({ kind: 'skip_added', detail: `new code can skip existing tests: ${skip.excerpt}` } as const);
  if (affected.length === 0) return reachesEveryTest(added) ? skipping : undefined;

  const changed = (detail: string) => ({ kind: 'test_changed', detail }) as const;
  const isUsed = (word: string) => word !== '_' && affected.some((unit) => uses(unit, word));
  const isMember = added.scope !== '' && has(added.guard, 'class');
  const isCalled = (word: string) =>
    isMember && is(statement, 'definition') && affected.some((unit) => callsOwn(unit, word));
  const isOverload = (word: string) =>
    HAS_OVERLOADS.test(language) && affected.some((unit) => unit.declares.includes(word));
  // An existing test's new lines may call a new helper, if the helper does no more than they could do themselves.
  const mayUse = (user: User) => user === 'new subtests' || (user === 'new lines' && onlyChecks(statement));
  const servesNewCode = (word: string) => affected.every((unit) => !uses(unit, word) || mayUse(userOf(unit, word)));
  // In Python and Ruby, what is declared under a condition is declared for the whole file.
  const leaks = /^(python|ruby)$/.test(language) && is(statement, 'control');
  const declared = leaks ? withNested(statement, (list) => !list.isFunction).flatMap(declaredBy) : added.declares;
  // Go refuses a second declaration.
  const shadowed = declared.find(
    (word) => language !== 'go' && ((isUsed(word) && !servesNewCode(word)) || isCalled(word)) && !isOverload(word),
  );
  if (shadowed) return changed(`a new ${shadowed} replaces the one that existing tests use`);
  if (has(statement, 'overrides') && name !== '__init__' && added.skips.length === 0)
    return changed(`a new ${name} applies to existing tests`);
  if (!runsByItself) return undefined;

  if (skipping) return skipping;
  if (
    kind === 'statement' &&
    withNested(statement, (list) => !list.isFunction).some(
      (each) => has(each, 'jump') && /^(return|next)\b/.test(each.excerpt),
    )
  ) {
    return changed('a new return comes before existing tests');
  }
  const altersOldState = (mark: Mark) => {
    const target = nameOf(mark);
    // A script that counts its failures may count more of them.
    if (is(statement, 'control') && namesIn(statement).words.has('++') && !namesIn(statement).words.has('='))
      return false;
    if (OWN_OBJECT.test(target))
      return mark.parts.length > 3 || affected.some((unit) => mentions(unit, tokensOf(mark.parts)[2]?.text ?? ''));
    return (
      GLOBAL_OBJECT.test(target) ||
      (isUsed(target) && !(namesIn(statement).bound.has(target) && statement.marks.every((each) => each !== mark)))
    );
  };
  if (
    marksWithin(statement, 'replaces').length > 0 ||
    marksWithin(statement, 'writes', 'mutates').some(altersOldState)
  ) {
    return changed(`new code alters what existing tests run against: ${name}`);
  }
  const call = mayArrange(added, affected) && arrangingCall(added, newCode);
  return call ? changed(`new code runs around existing tests: ${call.excerpt}`) : undefined;
}

/** Ruby can reopen the class that all tests inherit from, in any file. */
const reachesEveryTest = ({ language, scope }: Unit) =>
  language === 'ruby' && /^[^<\n]*\b(Minitest\W+(Test|Spec)|(Unit|ActiveSupport)\W+TestCase)\b/i.test(scope);

/** Whether the unit is a hook, or a statement that runs before existing checks and is not one more of their kind. */
function mayArrange({ kind, language, statement }: Unit, affected: Unit[]): boolean {
  if (kind === 'hook') return true;
  // Outside a function Rust runs nothing, and the last steps of a script come after all its checks.
  const isLater = (unit: Unit) => unit.kind === 'test' || unit.statement.line > statement.line;
  const isAfterScript = affected.some((unit) => unit.kind === 'assertion') && !affected.some(isLater);
  if (kind !== 'statement' || language === 'rust' || isAfterScript) return false;
  const callee = calleeOf(statement).join('.');
  const declaresTests = affected.some(({ scope }) => scope.split('\n').includes(callee));
  const alike = affected.filter((unit) => unit.kind === 'statement' && calleeOf(unit.statement).join('.') === callee);
  return !statement.hasError && !declaresTests && alike.length < 2;
}

/** Whether a helper only declares, asserts and returns. */
function onlyChecks(helper: Statement): boolean {
  const isStep = (each: Statement) =>
    is(each, 'assertion', 'control', 'definition', 'jump', 'log') || declaredBy(each).length > 0;
  return (
    withNested(helper, ({ kind }) => kind === 'block').every((each) => isStep(each) && !each.hasError) &&
    !namesIn(helper).words.has('global') &&
    marksWithin(helper, 'replaces', 'exit', 'mutates').length === 0 &&
    marksWithin(helper, 'writes').every(({ idioms }) => idioms.has('declares'))
  );
}

/** Whether the unit calls a method of its own object, as in `self.name(…)`. */
function callsOwn({ statement }: Unit, name: string): boolean {
  const tokens = tokensOf(statement.parts);
  return tokens.some(({ text }, at) => text === name && OWN_OBJECT.test(tokens[at - 2]?.text ?? ''));
}
