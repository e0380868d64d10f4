import { declaredBy, isTest, type Unit } from '../syntax/outline.ts';
import {
  blocksOf,
  codeOf,
  has,
  is,
  isList,
  isToken,
  type List,
  marksOf,
  marksWithin,
  type Part,
  type Statement,
  type Token,
  variablesOf,
  withNested,
} from '../syntax/statement.ts';
import type { Retitle } from '../types.ts';
import { hidesOuterName, isHarmless } from './insertions.ts';
import { namesIn } from './names.ts';
import {
  bindingOf,
  countsAlike,
  discardedValue,
  isDispensable,
  overwrites,
  repeats,
  timesMentioned,
  withoutDroppedConditions,
  withoutNewWrappers,
} from './refactors.ts';
import { retitleOf } from './retitles.ts';
import { replacesRow } from './tables.ts';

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
  | { survives: true; gained: Statement[]; retitles: Retitle[] }
  /** `line` is where the new version first departs from the old. */
  | { survives: false; line: number };

/**
 * Whether `now` checks all that `old` did: it has all of its code, in order, and only harmless additions.
 * Any of `titles` may stand in place of another.
 */
export function survival(old: Unit, now: Unit, surroundings: Surroundings, titles = new Set<Part>()): Survival {
  return new Comparison(old, now, surroundings, titles).run();
}

/** In these languages a block's last expression is its value. */
const RETURNS_LAST_VALUE = /^(ruby|kotlin|scala|groovy)$/;
const TYPE_TEST_FILE = /test-d|\.tst\.|typ(es?|ings?)\b/i;
const TYPE_ASSERTION = /^(expect|assert)(Not)?(Type|Assignable|Error)|^(Expect|Equal|IsExact|assertEqual|satisfies)$/;

/** An old block that is being compared. */
interface OpenBlock {
  statements: Statement[];
  /** The first of them that has not been found again yet. */
  from: number;
  /** It may run more than once. */
  repeats: boolean;
  /** Nothing may be added to it. */
  isClosed: boolean;
}

class Comparison {
  readonly #old: Unit;
  readonly #now: Unit;
  readonly #surroundings: Surroundings;
  /** Local variables under a new name, as pairs of the old name and the new. */
  readonly #renamed: [string, string][] = [];
  readonly #gained: Statement[] = [];
  readonly #fresh = new Set<string>();
  /** The blocks around the statement that is being compared, outermost first. */
  readonly #blocks: OpenBlock[] = [];
  /** New variables that may hold what the next old statement used to compute itself. */
  readonly #extracted = new Map<string, Part[]>();
  readonly #titles: ReadonlySet<Part>;
  readonly #retitles: Retitle[] = [];
  #raisedCount = false;
  #line: number;

  constructor(old: Unit, now: Unit, surroundings: Surroundings, titles: ReadonlySet<Part>) {
    this.#titles = titles;
    this.#old = old;
    this.#now = now;
    this.#surroundings = surroundings;
    this.#line = now.statement.line;
  }

  run(): Survival {
    const [old, now] = [this.#old, this.#now];
    const survives =
      now.conditions.every((condition) => old.conditions.some((each) => this.#statement(each, condition))) &&
      this.#statement(old.guard, now.guard) &&
      this.#statement(old.statement, now.statement) &&
      (!this.#raisedCount || this.#gained.length > 0);
    return survives ? { survives, gained: this.#gained, retitles: this.#retitles } : { survives, line: this.#line };
  }

  #statement(old: Statement, now: Statement, oldParts = old.parts, parts = now.parts): boolean {
    const [renamed, gained, retitles] = [this.#renamed.length, this.#gained.length, this.#retitles.length];
    if (this.#parts(oldParts, parts, old)) return true;
    this.#renamed.length = renamed;
    this.#gained.length = gained;
    this.#retitles.length = retitles;
    return false;
  }

  /** A statement's value may have been given a name, or have lost one that nothing read. */
  #continues(old: Statement, now: Statement): boolean {
    if (this.#statement(old, now)) return true;
    if (countsAlike(old, now)) return this.#statement(old, now, blocksOf(old), blocksOf(now));
    const value = discardedValue(now);
    if (value && this.#statement(old, now, old.parts, value)) return true;
    const [was, is] = [bindingOf(old), bindingOf(now)];
    const whole = this.#old.statement;
    const bare = ({ parts }: Statement) => parts.filter((part) => isList(part) || part.text !== ';');
    // In Rust a value with no name is dropped at once.
    if (was && !is && this.#old.language !== 'rust') {
      return timesMentioned(whole, was.name) === 1 && this.#statement(old, now, was.value);
    }
    return !was && !!is && timesMentioned(whole, is.name) === 0 && this.#statement(old, now, bare(old), is.value);
  }

  #parts(oldParts: Part[], newParts: Part[], owner: Statement): boolean {
    const used = new Set<string>();
    let parts = newParts;
    let at = 0;
    const mayBeNew = (part?: Part) =>
      part && isToken(part) && (part.narrows || (part.type === 'annotation' && !this.#testsTypes()));
    for (const part of oldParts) {
      while (!(isToken(part) && (part.type || part.narrows)) && mayBeNew(parts[at])) at++;
      let other = parts[at];
      const value =
        other && isToken(other) && other.isVariable && !used.has(other.text) && this.#extracted.get(other.text);
      if (value && this.#standsAlone(parts, at)) {
        if (value.length > 1) used.add((other as Token).text);
        parts = parts.toSpliced(at, 1, ...value);
        other = parts[at];
      }
      if (other && this.#part(part, other, owner)) at++;
      else if (isList(part)) return false;
      else if (part.type && !this.#testsTypes()) at += mayBeNew(other) ? 1 : 0;
      else if (part.unskipped === undefined) return false;
      else if (part.unskipped && (parts[at++] as Token | undefined)?.text !== part.unskipped) return false;
    }
    return parts.slice(at).every(mayBeNew);
  }

  /** Whether the value of the variable at `at` can be written in its place with no brackets around it. */
  #standsAlone(parts: Part[], at: number): boolean {
    const textAt = (index: number) => (parts[index] as Token | undefined)?.text ?? '';
    return (
      /^(javascript|python)$/.test(this.#old.language) ||
      (/^[(,]$/.test(textAt(at - 1)) && /^[),]$/.test(textAt(at + 1)))
    );
  }

  #testsTypes(): boolean {
    const { path, statement } = this.#old;
    return TYPE_TEST_FILE.test(path) || [...namesIn(statement).words].some((word) => TYPE_ASSERTION.test(word));
  }

  #part(old: Part, now: Part, owner: Statement): boolean {
    if (isToken(old) || isToken(now))
      return isToken(old) && isToken(now) && (this.#token(old, now) || isUnnamedParameter(old, now, owner));
    if (old.kind === 'block') return now.kind === 'block' && this.#block(old, now, owner);
    return now.kind !== 'block' && this.#rows(old, now, old.kind === 'table' && now.kind === 'table');
  }

  #token(old: Token, now: Token): boolean {
    const local = old.isVariable ? this.#renamed.find(([name]) => name === old.text)?.[1] : undefined;
    if (now.text === (local ?? this.#surroundings.renamed(this.#old, old.text) ?? old.text)) return true;
    if (this.#titles.has(old) && this.#titles.has(now)) {
      this.#retitles.push(retitleOf(old, now));
      return true;
    }
    if (old.isCount && Number(now.text) > Number(old.text)) {
      this.#raisedCount = true;
      return true;
    }
    // Go's `:=` becomes `=` once a new statement above it has declared the variable.
    if (old.text === ':=' && now.text === '=') return this.#gained.length > 0;
    if (local || !old.isVariable || !now.isVariable || this.#renamed.some(([, name]) => name === now.text))
      return false;
    const [before, after] = [namesIn(this.#old.statement), namesIn(this.#now.statement)];
    if (!after.bound.has(now.text) || before.variables.has(now.text)) return false;
    if (old.text === '_') return true;
    const isRename = before.bound.has(old.text) && !after.variables.has(old.text) && !this.#isCalledByName(old.text);
    if (isRename) this.#renamed.push([old.text, now.text]);
    return isRename;
  }

  /** Other code knows a helper by its name, and a framework may know a nested function or method by it. */
  #isCalledByName(name: string): boolean {
    const { statement, declares } = this.#old;
    const isDefined = withNested(statement).some((each) => is(each, 'definition') && declaredBy(each).includes(name));
    return declares.includes(name) || (isDefined && timesMentioned(statement, name) === 1);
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
    if (replacesRow([...unmatched.values()], old.items)) return false;
    this.#gained.push(...unmatched.values());
    return true;
  }

  #block(old: List, now: List, owner: Statement): boolean {
    const statements = withoutDroppedConditions(old.items, now.items).filter((statement) => !is(statement, 'import'));
    // Where a failure is expected, new code could be what fails.
    const isClosed =
      !!this.#blocks.at(-1)?.isClosed ||
      has(owner, 'catches', 'assertion') ||
      statements.some((each) => has(each, 'catches.later'));
    const remaining = { statements, isClosed, from: 0, repeats: !!old.isFunction || has(owner, 'iterated') };
    this.#blocks.push(remaining);
    try {
      for (const statement of withoutNewWrappers(old.items, now.items)) {
        this.#line = Math.max(this.#line, statement.line);
        if (is(statement, 'import')) {
          if (hidesOuterName(statement, this.#old.statement)) return false;
          continue;
        }
        const next = this.#continued(statements, remaining.from, statement);
        if (next !== undefined) remaining.from = next;
        else if (!isClosed && this.#mayInsert(statement, owner, old, remaining)) this.#gained.push(statement);
        else return false;
        this.#noteExtraction(statement, next === undefined);
      }
      return statements.every(
        (each, at) => at < remaining.from || isDispensable(each) || repeats(each, statements[at - 1]),
      );
    } finally {
      this.#blocks.pop();
    }
  }

  #noteExtraction(statement: Statement, isNew: boolean): void {
    const onlyReads = isNew && is(statement, 'assertion') && marksWithin(statement, 'writes', 'mutates').length === 0;
    for (const [name, value] of this.#extracted) {
      // Only a literal is sure to mean the same after another old statement has run.
      const isStale = isNew
        ? timesMentioned(statement, name) > 0 && !onlyReads
        : value.length > 1 || variablesOf(value).length > 0;
      if (isStale) this.#extracted.delete(name);
    }
    const binding = isNew ? bindingOf(statement) : undefined;
    if (binding && timesMentioned(this.#old.statement, binding.name) === 0)
      this.#extracted.set(binding.name, binding.value);
  }

  /** The index after the old statement that `now` continues, if it continues the next one that has to stay. */
  #continued(statements: Statement[], from: number, now: Statement): number | undefined {
    for (let at = from; at < statements.length; at++) {
      const old = statements[at] as Statement;
      if (this.#continues(old, now)) return at + 1;
      if (!isDispensable(old) && !repeats(old, statements[at - 1])) break;
    }
    return undefined;
  }

  #mayInsert(statement: Statement, owner: Statement, block: List, { statements, from }: OpenBlock): boolean {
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
    const mentions = (statement: Statement) => namesIn(statement).variables.has(name);
    for (const [depth, { statements, from, repeats }] of [...this.#blocks.entries()].reverse()) {
      const isInnermost = depth === this.#blocks.length - 1;
      const earlier = statements.slice(0, from);
      if (earlier.flatMap(callbacksIn).some(mentions)) return true;
      const next = statements.slice(isInnermost ? from : from + 1).find(mentions);
      if (next) return !(isInnermost && overwrites(next, name));
      // The next round of a loop runs later too, unless it starts with a variable of its own.
      if (!repeats || depth === 0) continue;
      if (earlier.some(mentions)) return !earlier.some((each) => declaredBy(each).includes(name));
    }
    return false;
  }
}

/** A parameter that its function never read may be called `_`, or get one in front of its name. */
function isUnnamedParameter(old: Token, now: Token, owner: Statement): boolean {
  const isParameter = marksOf(owner, 'binds').some(({ parts }) => parts.includes(old));
  return (
    isParameter && (now.text === '_' || now.text === `_${old.text}`) && !variablesOf(blocksOf(owner)).includes(old.text)
  );
}

const callbacksIn = (statement: Statement): Statement[] =>
  withNested(statement).flatMap((each) => blocksOf(each).flatMap(({ isFunction, items }) => (isFunction ? items : [])));
