import { declaredBy, isTest, type Unit } from '../syntax/outline.ts';
import { blocksOf, has, is, marksWithin, type Statement, variablesOf } from '../syntax/statement.ts';
import { isTeardown, tidiesUp } from './hooks.ts';
import { isHarmless } from './insertions.ts';
import { calleeOf, HAS_OVERLOADS, NAMED_AS_CHECK, namesIn } from './names.ts';
import { isNewRoute } from './new-entries.ts';
import type { OpenBlock, OpenBlocks } from './open-blocks.ts';
import type { Surroundings } from './types.ts';

/** In these languages a block's last expression is its value. */
const RETURNS_LAST_VALUE = /^(ruby|kotlin|scala|groovy)$/;

const onlyEndsTest = (statement: Statement) => is(statement, 'jump') && /^(done|\w+\.end)\(\)/.test(statement.excerpt);

/** Judges each new statement in an old test or helper by the place where it stands. */
export class Additions {
  readonly #old: Unit;
  readonly #now: Unit;
  readonly #surroundings: Surroundings;
  readonly #blocks: OpenBlocks;
  readonly #allowsSteps: boolean;
  /** Variables that new statements declared, and that cannot lead to an old one. */
  readonly #fresh = new Set<string>();

  constructor(old: Unit, now: Unit, surroundings: Surroundings, blocks: OpenBlocks, allowsSteps: boolean) {
    this.#old = old;
    this.#now = now;
    this.#surroundings = surroundings;
    this.#blocks = blocks;
    this.#allowsSteps = allowsSteps;
  }

  /** Takes note of a statement that continues an old one. What it touches is no longer the new code's alone. */
  follow(statement: Statement): void {
    for (const name of namesIn(statement).variables) this.#fresh.delete(name);
  }

  allows(statement: Statement, block: OpenBlock): boolean {
    const { owner, statements, from, isClosed } = block;
    const { language, statement: whole } = this.#old;
    if (isClosed) return false;
    if (is(owner, 'class')) return this.#mayAddMember(statement, owner);
    const isLast = from === statements.length;
    const isTestBody = this.#blocks.isTestBody(block);
    const last = statements.at(-1);
    const isValueUnused = (isTestBody && language !== 'scala') || is(owner, 'control') || this.#old.kind === 'hook';
    const changesValue = isLast && RETURNS_LAST_VALUE.test(language) && !isValueUnused;
    if (changesValue && !(last && (is(last, 'assertion') || isTest(last)))) return false;
    const around = this.#surroundings.codeAround(this.#old);
    const isRoute = !!around && isNewRoute(statement, statements, around);
    return isHarmless(statement, {
      language,
      old: whole,
      endsTest: isTestBody && owner === whole && (isLast || is(statement, 'cleanup')),
      mayCall:
        isRoute ||
        this.#isSeparateStep(statement) ||
        this.#tidiesUp(statement) ||
        this.#precedesNoOtherCheck(statement, isTestBody),
      isReadLater: (name) => this.#blocks.isReadLater(name),
      fresh: this.#fresh,
      unsafeHelpers: this.#surroundings.unsafeHelpers,
    });
  }

  /** A step that names a variable which old code reads later may be changing an input or a result. */
  #isSeparateStep(statement: Statement): boolean {
    return (
      this.#allowsSteps &&
      marksWithin(statement, 'skip.call', 'skip.conditional').length === 0 &&
      !this.#surroundings.namesSharedData(this.#old, statement) &&
      !variablesOf(statement.parts).some((name) => name !== 't' && this.#blocks.isReadLater(name))
    );
  }

  /** In a teardown that checks something, even tidying up can hide what it would have found. */
  #tidiesUp(statement: Statement): boolean {
    return (
      isTeardown(this.#old) &&
      marksWithin(this.#old.statement, 'assertion').length === 0 &&
      tidiesUp(statement, this.#surroundings.newCode(this.#now))
    );
  }

  /**
   * Whether the test has nothing left to do, or only to call the same checking helper, as in a list of `roundTrip(…)`
   * lines. A call that is given one of the test's own variables may be building something up.
   */
  #precedesNoOtherCheck(statement: Statement, isTestBody: boolean): boolean {
    const rest = this.#blocks.restOfTest;
    if (!rest) return false;
    if (rest.every(onlyEndsTest) || (isTestBody && is(statement, 'cleanup'))) return true;
    const callee = calleeOf(statement).join('.');
    const isAlike = (each: Statement) => calleeOf(each).join('.') === callee;
    const { bound } = namesIn(this.#old.statement);
    const isShared = (name: string) => name !== 't' && bound.has(name) && this.#blocks.isReadLater(name);
    return (
      NAMED_AS_CHECK.test(callee) &&
      rest.some(isAlike) &&
      rest.every((each) => isAlike(each) || declaredBy(each).length > 0) &&
      !variablesOf(statement.parts).some(isShared)
    );
  }

  /** A helper class may gain members that nothing old can reach. */
  #mayAddMember(member: Statement, owner: Statement): boolean {
    const names = declaredBy(member);
    if (names.length === 0 || is(member, 'hook') || has(member, 'hook.annotation', 'overrides')) return false;
    const members = blocksOf(owner).flatMap(({ items }) => items.flatMap(declaredBy));
    if (HAS_OVERLOADS.test(this.#old.language) && names.every((name) => members.includes(name))) return true;
    if (names.some((name) => this.#surroundings.isMentioned(this.#old, name))) return false;
    // Nothing here says whether the name is one of the base's, unless new code calls it directly.
    return !has(owner, 'inherits') || names.every((name) => this.#surroundings.isMentioned(this.#now, name));
  }
}
