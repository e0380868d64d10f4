import { declaredBy, isTest } from '../syntax/outline.ts';
import {
  blocksOf,
  has,
  is,
  isList,
  type List,
  marksOf,
  nameOf,
  type Statement,
  variablesOf,
  withNested,
} from '../syntax/statement.ts';
import { namesIn } from './names.ts';
import { overwrites } from './refactors.ts';

/** An old block that is being compared. */
export interface OpenBlock {
  /** The statement that it is a part of. */
  owner: Statement;
  list: List;
  statements: Statement[];
  /** The first of them that has not been found again yet. */
  from: number;
  /** Nothing may be added to it. */
  isClosed: boolean;
}

/** The old blocks around the place that a comparison has come to, and what old code still runs after that place. */
export class OpenBlocks {
  /** Outermost first. */
  readonly #blocks: OpenBlock[] = [];
  readonly #test: Statement | undefined;

  /** `test` is the whole of the old code, if that is a test. */
  constructor(test: Statement | undefined) {
    this.#test = test;
  }

  open(owner: Statement, list: List, statements: Statement[]): OpenBlock {
    // Where a failure is expected, new code could be what fails.
    const isClosed =
      !!this.#blocks.at(-1)?.isClosed ||
      has(owner, 'catches', 'assertion') ||
      statements.some((each) => has(each, 'catches.later'));
    const block = { owner, list, statements, isClosed, from: 0 };
    this.#blocks.push(block);
    return block;
  }

  close(): void {
    this.#blocks.pop();
  }

  /** Whether the block is the body of a test or a subtest. */
  isTestBody({ owner, list }: OpenBlock): boolean {
    return (owner === this.#test || isTest(owner)) && list === blocksOf(owner).at(-1);
  }

  /**
   * The old statements that are yet to run in the nearest test or subtest. Undefined in a loop, a callback or a
   * helper, where the order of the text is not that of the run.
   */
  get restOfTest(): Statement[] | undefined {
    const rest: Statement[] = [];
    for (const block of this.#blocks.toReversed()) {
      const { owner, list, statements, from } = block;
      rest.push(...statements.slice(block === this.#blocks.at(-1) ? from : from + 1));
      if (this.isTestBody(block)) return rest;
      if (!is(owner, 'control') || mayRepeat(block)) return undefined;
      const lists = blocksOf(owner);
      rest.push(...lists.slice(lists.indexOf(list) + 1).flatMap(({ items }) => items));
    }
    return undefined;
  }

  isReadLater(name: string): boolean {
    const mentions = (statement: Statement) => readsOuter(statement, name);
    for (const [depth, block] of [...this.#blocks.entries()].reverse()) {
      const { statements, from } = block;
      const isInnermost = depth === this.#blocks.length - 1;
      const earlier = statements.slice(0, from);
      if (earlier.some((each) => mentions(each) && callbacksIn(each).some(mentions))) return true;
      const next = statements.slice(isInnermost ? from : from + 1).find(mentions);
      if (next) return !(isInnermost && overwrites(next, name));
      // The next round of a loop runs later too, unless it starts with a variable of its own.
      if (!mayRepeat(block) || depth === 0) continue;
      if (earlier.some(mentions)) return !earlier.some((each) => declaredBy(each).includes(name));
    }
    return false;
  }
}

const mayRepeat = ({ owner, list }: OpenBlock): boolean =>
  !!list.isFunction || has(owner, 'iterated') || /^(for|while|do|loop)\b/.test(owner.excerpt);

const callbacksIn = (statement: Statement): Statement[] =>
  withNested(statement).flatMap((each) => blocksOf(each).flatMap(({ isFunction, items }) => (isFunction ? items : [])));

/** Whether the statement mentions a variable of the block that it stands in, and not only its own of the same name. */
function readsOuter(statement: Statement, name: string): boolean {
  if (!namesIn(statement).variables.has(name)) return false;
  const head = statement.parts.filter((part) => !isList(part) || part.kind !== 'block');
  const timesInHead = variablesOf(head).filter((each) => each === name).length;
  if (timesInHead > 0) {
    const isBound = marksOf(statement, 'binds').some((mark) => nameOf(mark) === name && !mark.idioms.has('writes'));
    return !(isBound && timesInHead === 1 && blocksOf(statement).length === 1);
  }
  return blocksOf(statement).some(({ items }) => {
    const first = items.find((each) => readsOuter(each, name));
    return !!first && !(declaredBy(first).includes(name) && overwrites(first, name));
  });
}
