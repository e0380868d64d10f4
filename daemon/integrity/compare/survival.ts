import type { Idiom } from '../syntax/idioms/idioms.ts';
import { declaredBy, isTest, type Unit } from '../syntax/outline.ts';
import {
  blocksOf,
  codeOf,
  has,
  is,
  isList,
  isToken,
  type List,
  marksWithin,
  type Part,
  type Statement,
  type Token,
  variablesOf,
  withNested,
} from '../syntax/statement.ts';
import { isHarmless } from './insertions.ts';
import { namesIn } from './names.ts';

/** What a comparison of two units needs to know about the files around them. */
export interface Surroundings {
  /** The new name of something that was renamed everywhere. */
  renamed(old: Unit, name: string): string | undefined;
  /** Whether the baseline's code in this unit's file mentions the name. */
  isMentioned(old: Unit, name: string): boolean;
  /** Helpers that skip, exit or replace code when they are called. */
  unsafeHelpers: ReadonlySet<string>;
}

export type Survival =
  | { survives: true; gained: Statement[] }
  /** `line` is where the new version first departs from the old. */
  | { survives: false; line: number };

/** Whether `now` checks all that `old` did: it has all of its code, in order, and only harmless additions. */
export function survival(old: Unit, now: Unit, surroundings: Surroundings): Survival {
  return new Comparison(old, now, surroundings).run();
}

/** In these languages a block's last expression is its value. */
const RETURNS_LAST_VALUE = /^(ruby|kotlin|scala|groovy)$/;
const OUTCOME: Idiom[] = ['skip', 'skip.conditional', 'skip.call', 'jump'];

class Comparison {
  readonly #old: Unit;
  readonly #now: Unit;
  readonly #surroundings: Surroundings;
  /** Local variables under a new name, as pairs of the old name and the new. */
  readonly #renamed: [string, string][] = [];
  readonly #gained: Statement[] = [];
  readonly #fresh = new Set<string>();
  /** For each block that is being compared, the old statements that are still to come. */
  readonly #remaining: { statements: Statement[]; from: number; repeats: boolean }[] = [];
  #raisedCount = false;
  #line: number;

  constructor(old: Unit, now: Unit, surroundings: Surroundings) {
    this.#old = old;
    this.#now = now;
    this.#surroundings = surroundings;
    this.#line = now.statement.line;
  }

  run(): Survival {
    const survives =
      this.#statement(this.#old.guard, this.#now.guard) &&
      this.#statement(this.#old.statement, this.#now.statement) &&
      (!this.#raisedCount || this.#gained.length > 0);
    return survives ? { survives, gained: this.#gained } : { survives, line: this.#line };
  }

  #statement(old: Statement, now: Statement): boolean {
    const [renamed, gained] = [this.#renamed.length, this.#gained.length];
    if (this.#parts(old, now)) return true;
    this.#renamed.length = renamed;
    this.#gained.length = gained;
    return false;
  }

  #parts(old: Statement, now: Statement): boolean {
    let at = 0;
    for (const part of old.parts) {
      const other = now.parts[at];
      if (other && this.#part(part, other, old)) at++;
      else if (isList(part) || part.unskipped === undefined) return false;
      else if (part.unskipped && !(other && isToken(other) && now.parts[at++] && other.text === part.unskipped))
        return false;
    }
    return at === now.parts.length;
  }

  #part(old: Part, now: Part, owner: Statement): boolean {
    if (isToken(old) || isToken(now)) return isToken(old) && isToken(now) && this.#token(old, now);
    if (old.kind === 'block') return now.kind === 'block' && this.#block(old, now, owner);
    return now.kind !== 'block' && this.#rows(old, now, old.kind === 'table' && now.kind === 'table');
  }

  #token(old: Token, now: Token): boolean {
    const local = old.isVariable ? this.#renamed.find(([name]) => name === old.text)?.[1] : undefined;
    if (now.text === (local ?? this.#surroundings.renamed(this.#old, old.text) ?? old.text)) return true;
    if (old.isCount && Number(now.text) > Number(old.text)) {
      this.#raisedCount = true;
      return true;
    }
    if (local || !old.isVariable || !now.isVariable || this.#renamed.some(([, name]) => name === now.text))
      return false;
    const [before, after] = [namesIn(this.#old.statement), namesIn(this.#now.statement)];
    const isRename =
      before.bound.has(old.text) &&
      after.bound.has(now.text) &&
      !after.variables.has(old.text) &&
      !before.variables.has(now.text) &&
      !this.#old.declares.includes(old.text);
    if (isRename) this.#renamed.push([old.text, now.text]);
    return isRename;
  }

  /** A table may gain rows, lose repeated ones and be reordered. Any other list stays as it is. */
  #rows(old: List, now: List, isTable: boolean): boolean {
    if (!isTable) {
      return (
        old.items.length === now.items.length &&
        old.items.every((row, at) => this.#statement(row, now.items[at] as Statement))
      );
    }
    const unmatched = new Map(now.items.map((row) => [codeOf(row.parts), row]));
    const present = new Set(unmatched.keys());
    const changed = old.items.filter(({ parts }) => !unmatched.delete(codeOf(parts)) && !present.has(codeOf(parts)));
    for (const row of changed) {
      const match = [...unmatched].find(([, other]) => this.#statement(row, other));
      if (!match) return false;
      unmatched.delete(match[0]);
    }
    this.#gained.push(...unmatched.values());
    return true;
  }

  #block(old: List, now: List, owner: Statement): boolean {
    const statements = old.items.filter((statement) => !is(statement, 'import'));
    // Where a failure is expected, new code could be what fails.
    const isClosed =
      has(owner, 'catches') || is(owner, 'assertion') || statements.some((each) => has(each, 'catches.later'));
    const remaining = { statements, from: 0, repeats: !!old.isFunction || has(owner, 'iterated') };
    this.#remaining.push(remaining);
    try {
      for (const statement of now.items) {
        if (is(statement, 'import')) continue;
        this.#line = Math.max(this.#line, statement.line);
        const next = this.#continued(statements, remaining.from, statement);
        if (next !== undefined) remaining.from = next;
        else if (!isClosed && this.#mayInsert(statement, owner, old, remaining)) this.#gained.push(statement);
        else return false;
      }
      const kept = statements.slice(0, remaining.from);
      return statements
        .slice(remaining.from)
        .every((statement) => onlySkips(statement) || repeats(statement, kept.at(-1)));
    } finally {
      this.#remaining.pop();
    }
  }

  /** The index after the old statement that `now` continues, if it continues the next one that has to stay. */
  #continued(statements: Statement[], from: number, now: Statement): number | undefined {
    for (let at = from; at < statements.length; at++) {
      const old = statements[at] as Statement;
      if (this.#statement(old, now)) return at + 1;
      if (!onlySkips(old)) break;
    }
    return undefined;
  }

  #mayInsert(
    statement: Statement,
    owner: Statement,
    block: List,
    { statements, from }: { statements: Statement[]; from: number },
  ): boolean {
    const { language, kind } = this.#old;
    if (is(owner, 'class')) return this.#mayAddMember(statement, owner);
    const isLast = from === statements.length;
    const endsTest =
      isLast && (owner === this.#old.statement ? kind === 'test' : isTest(owner)) && block === blocksOf(owner).at(-1);
    const last = statements.at(-1);
    const changesValue =
      isLast && RETURNS_LAST_VALUE.test(language) && !(endsTest && language !== 'scala') && !is(owner, 'control');
    if (changesValue && !(last && (is(last, 'assertion') || isTest(last)))) return false;
    return isHarmless(statement, {
      language,
      old: this.#old.statement,
      endsTest: endsTest && owner === this.#old.statement,
      isReadLater: (name) => this.#isReadLater(name),
      fresh: this.#fresh,
      unsafeHelpers: this.#surroundings.unsafeHelpers,
    });
  }

  /** A helper class may gain members that nothing old can reach. */
  #mayAddMember(member: Statement, owner: Statement): boolean {
    const names = declaredBy(member);
    if (names.length === 0 || is(member, 'hook') || has(member, 'hook.annotation', 'overrides')) return false;
    if (names.some((name) => this.#surroundings.isMentioned(this.#old, name))) return false;
    // Nothing here says whether the name is one of the base's, unless new code calls it directly.
    return !has(owner, 'inherits') || names.every((name) => this.#surroundings.isMentioned(this.#now, name));
  }

  #isReadLater(name: string): boolean {
    const innermost = this.#remaining.at(-1);
    const outermost = this.#remaining[0];
    for (const level of this.#remaining.toReversed()) {
      const { statements, from } = level;
      for (const statement of statements.slice(level === innermost ? from : from + 1)) {
        const count = variablesOf(statement.parts).filter((each) => each === name).length;
        if (count > 0) return !(count === 1 && onlyAssigns(statement, name) && level === innermost);
      }
      // Callbacks that were set up earlier, and the next round of a loop, run later too.
      const earlier = statements
        .slice(0, from)
        .flatMap((each) => (level.repeats && level !== outermost ? [each] : callbacksIn(each)));
      const isOwn = (each: Statement) => declaredBy(each).includes(name) && level.repeats;
      if (
        statements.slice(0, from).some(isOwn) &&
        !statements
          .slice(0, from)
          .flatMap(callbacksIn)
          .some((each) => namesIn(each).variables.has(name))
      )
        return false;
      if (earlier.some((each) => namesIn(each).variables.has(name))) return true;
    }
    return false;
  }
}

const callbacksIn = (statement: Statement): Statement[] =>
  withNested(statement).flatMap((each) => blocksOf(each).flatMap(({ isFunction, items }) => (isFunction ? items : [])));

function onlyAssigns(statement: Statement, name: string): boolean {
  const [target, operator] = statement.parts.filter((part) => isList(part) || part.text !== '‹');
  const isAssignment =
    target && operator && isToken(target) && isToken(operator) && target.text === name && operator.text === '=';
  return !!isAssignment;
}

/** A statement that does nothing but skip the test, perhaps under a condition. Taking it out weakens nothing. */
function onlySkips(statement: Statement): boolean {
  if (statement.parts.every((part) => isToken(part) && part.unskipped === '')) return true;
  const inner = blocksOf(statement).flatMap(({ items }) => items);
  return (
    is(statement, 'control') &&
    marksWithin(statement, 'skip.call', 'skip.conditional').length > 0 &&
    inner.every((each) => is(each, ...OUTCOME))
  );
}

/** The same assertion twice in a row. */
const repeats = (statement: Statement, previous: Statement | undefined): boolean =>
  !!previous && is(statement, 'assertion') && codeOf(statement.parts) === codeOf(previous.parts);
