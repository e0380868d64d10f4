import { declaredBy, type Unit } from '../syntax/outline.ts';
import {
  blocksOf,
  codeOf,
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
import { Additions } from './additions.ts';
import { hidesOuterName } from './insertions.ts';
import { HAS_OVERLOADS, namesIn } from './names.ts';
import { withoutNewFields, withoutNewKeys, withoutNewRoutes } from './new-entries.ts';
import { withDefaults } from './new-parameters.ts';
import { OpenBlocks } from './open-blocks.ts';
import {
  bindingOf,
  countsAlike,
  discardedValue,
  inOldOrder,
  isDispensable,
  repeats,
  standsAlone,
  timesMentioned,
  withInlinedVariables,
  withoutDroppedConditions,
  withoutNewWrappers,
} from './refactors.ts';
import { retitleOf } from './retitles.ts';
import { replacesRow } from './tables.ts';
import { testsTypes } from './type-tests.ts';
import type { Surroundings } from './types.ts';

export type Survival =
  | { survives: true; gained: Statement[]; retitles: Retitle[] }
  /** `line` is where the new version first departs from the old. */
  | { survives: false; line: number };

/** Differences that a comparison lets pass, to learn whether there are any others. */
export interface Allowances {
  /** Any of these may stand in place of another. */
  titles?: ReadonlySet<Part>;
  newCasts?: boolean;
  /** A new step may call anything, if it names nothing that old code goes on to read. */
  newSteps?: boolean;
}

/** Whether `now` checks all that `old` did: it has all of its code, in order, and only harmless additions. */
export function survival(old: Unit, now: Unit, surroundings: Surroundings, allowances: Allowances = {}): Survival {
  return new Comparison(old, now, surroundings, allowances).run();
}

/** Code in these languages is read with its grouping written out, so a value never needs brackets. */
const GROUPS_VALUES = /^(javascript|python)$/;

class Comparison {
  readonly #old: Unit;
  readonly #now: Unit;
  readonly #surroundings: Surroundings;
  /** Local variables under a new name, as pairs of the old name and the new. */
  readonly #renamed: [string, string][] = [];
  readonly #gained: Statement[] = [];
  readonly #blocks: OpenBlocks;
  readonly #additions: Additions;
  /** New variables that may hold what the next old statement used to compute itself. */
  readonly #extracted = new Map<string, Part[]>();
  readonly #allowances: Allowances;
  readonly #retitles: Retitle[] = [];
  #raisedCount = false;
  #line: number;

  constructor(old: Unit, now: Unit, surroundings: Surroundings, allowances: Allowances) {
    this.#allowances = allowances;
    this.#old = old;
    this.#now = now;
    this.#surroundings = surroundings;
    this.#blocks = new OpenBlocks(old.kind === 'test' ? old.statement : undefined);
    this.#additions = new Additions(old, now, surroundings, this.#blocks, !!allowances.newSteps);
    this.#line = now.statement.line;
  }

  run(): Survival {
    const [old, now] = [this.#old, this.#now];
    const survives =
      now.conditions.every((condition) => old.conditions.some((each) => this.#statement(each, condition))) &&
      this.#statement(old.guard, now.guard) &&
      this.#whole(old.statement, now.statement) &&
      (!this.#raisedCount || this.#gained.length > 0);
    return survives ? { survives, gained: this.#gained, retitles: this.#retitles } : { survives, line: this.#line };
  }

  /** A helper may have gained parameters, and a map or a server entries, of which the old code knows nothing. */
  #whole(old: Statement, now: Statement): boolean {
    if (this.#statement(old, now)) return true;
    const around = this.#surroundings.codeAround(this.#old);
    const parts =
      withDefaults(old, now, this.#old.language === 'javascript')?.parts ??
      (around && (withoutNewRoutes(old, now, around) ?? withoutNewKeys(old, now, around)));
    return !!parts && this.#statement(old, now, old.parts, parts);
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
    if (this.#whole(old, now)) return true;
    if (countsAlike(old, now)) return this.#statement(old, now, blocksOf(old), blocksOf(now));
    const value = discardedValue(now, (name) => this.#blocks.isReadLater(name));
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
    const isFreeType = ({ type }: Token) => type === 'annotation' || (type === 'cast' && this.#allowances.newCasts);
    const mayBeNew = (part?: Part) =>
      part && isToken(part) && (part.narrows || (isFreeType(part) && !testsTypes(this.#old)));
    for (const part of oldParts) {
      while (!(isToken(part) && (part.type || part.narrows)) && mayBeNew(parts[at])) at++;
      let other = parts[at];
      const value =
        other && isToken(other) && other.isVariable && !used.has(other.text) && this.#valueOf(other.text, part);
      if (value && (value.length === 1 || GROUPS_VALUES.test(this.#old.language) || standsAlone(parts, at))) {
        if (value.length > 1) used.add((other as Token).text);
        parts = parts.toSpliced(at, 1, ...value);
        other = parts[at];
      }
      if (other && this.#part(part, other, owner)) at++;
      else if (isList(part)) return false;
      else if (this.#old.language === 'go' && isUnreadParameter(part, owner)) continue;
      else if (part.type && !testsTypes(this.#old)) at += mayBeNew(other) ? 1 : 0;
      else if (part.unskipped === undefined) return false;
      else if (part.unskipped && (parts[at++] as Token | undefined)?.text !== part.unskipped) return false;
    }
    return parts.slice(at).every(mayBeNew);
  }

  /** What a new variable or constant stands for, in the place of `old`. */
  #valueOf(name: string, old: Part): Part[] | undefined {
    const value = this.#extracted.get(name);
    if (value) return value;
    const constant = this.#surroundings.newConstant(this.#now, name);
    const isSame = constant && isToken(old) && old.text === constant.text;
    return isSame && !namesIn(this.#now.statement).bound.has(name) ? [constant] : undefined;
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
    if (this.#allowances.titles?.has(old) && this.#allowances.titles.has(now)) {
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
      const match = [...unmatched].find(([, other]) => this.#statement(row, other, row.parts, this.#oldFields(other)));
      if (!match) return false;
      unmatched.delete(match[0]);
    }
    if (replacesRow([...unmatched.values()], old.items)) return false;
    this.#gained.push(...unmatched.values());
    return true;
  }

  #oldFields(row: Statement): Part[] {
    return this.#old.language === 'go' ? withoutNewFields(row, this.#old.statement, this.#now.statement) : row.parts;
  }

  #block(old: List, now: List, owner: Statement): boolean {
    const isGone = (name: string) =>
      timesMentioned(this.#old.statement, name) === 2 && !namesIn(this.#now.statement).variables.has(name);
    const written = withoutDroppedConditions(old.items, now.items).filter((statement) => !is(statement, 'import'));
    const mayBeRenamed = written.length <= now.items.length && now.items.some((each) => this.#isNewBinding(each));
    const statements = mayBeRenamed || is(owner, 'class') ? written : withInlinedVariables(written, isGone);
    // Where methods cannot replace each other, their order means nothing.
    const isUnordered = is(owner, 'class') && HAS_OVERLOADS.test(this.#old.language);
    const items = isUnordered ? inOldOrder(old.items, now.items) : now.items;
    const block = this.#blocks.open(owner, old, statements);
    try {
      for (const statement of withoutNewWrappers(old.items, items)) {
        this.#line = Math.max(this.#line, statement.line);
        if (is(statement, 'import')) {
          if (hidesOuterName(statement, this.#old.statement)) return false;
          continue;
        }
        const next = this.#continued(statements, block.from, statement);
        if (next !== undefined) {
          block.from = next;
          this.#additions.follow(statement);
        } else if (this.#additions.allows(statement, block)) this.#gained.push(statement);
        else return false;
        this.#noteExtraction(statement, next === undefined);
      }
      return statements.every(
        (each, at) => at < block.from || isDispensable(each) || repeats(each, statements[at - 1]),
      );
    } finally {
      this.#blocks.close();
    }
  }

  #isNewBinding(statement: Statement): boolean {
    return declaredBy(statement).some((name) => !namesIn(this.#old.statement).variables.has(name));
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
}

const isUnreadParameter = (token: Token, owner: Statement): boolean =>
  marksOf(owner, 'binds').some(({ parts }) => parts.includes(token)) &&
  !variablesOf(blocksOf(owner)).includes(token.text);

/** A parameter that its function never read may be called `_`, or get one in front of its name. */
const isUnnamedParameter = (old: Token, now: Token, owner: Statement): boolean =>
  (now.text === '_' || now.text === `_${old.text}`) && isUnreadParameter(old, owner);
