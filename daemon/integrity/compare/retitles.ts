import { declaredBy, isTest, type Unit } from '../syntax/outline.ts';
import {
  blocksOf,
  codeOf,
  has,
  is,
  isList,
  isToken,
  marksOf,
  marksWithin,
  nameOf,
  type Part,
  type Statement,
  type Token,
  tokensOf,
  variablesOf,
  withNested,
} from '../syntax/statement.ts';
import type { Retitle } from '../types.ts';

// What a test's own code shows about its titles. ../titles.ts asks whether the rest of the project depends on one.

/** To any other function, such as RSpec's `its` or a project's `testParse`, the first argument may be an input. */
const TAKES_TITLE = /^(await )?((t\d?|Deno)\.)?(it|test|specify|example|scenario)\b|^\w+\.Run\(/;
const STRING = /^".*"$/s;
const GO_KIND = /^(Test|Example|Fuzz|Benchmark)/;

/** The string that only names this test. */
function titleTokenOf(test: Statement): Token | undefined {
  const [token, ...others] = tokensOf(marksOf(test, 'title')[0]?.parts ?? []);
  const isPlain = token && others.length === 0 && STRING.test(token.text);
  return isPlain && TAKES_TITLE.test(test.excerpt) && blocksOf(test).length > 0 ? token : undefined;
}

/** Whether the two versions of a test are the same kind of test, under titles that are no more than names. */
export function hasPlainTitles(old: Unit, now: Unit): boolean {
  if (old.language === 'go') return GO_KIND.exec(old.name)?.[0] === GO_KIND.exec(now.name)?.[0];
  return [old, now].every(({ statement }) => is(statement, 'definition') || titleTokenOf(statement));
}

/** The strings inside a test that only name its subtests, or the rows of its table. */
export function innerTitlesOf({ statement }: Unit): Set<Part> {
  const subtests = withNested(statement).slice(1).filter(isTest);
  return new Set([...subtests.flatMap((each) => titleTokenOf(each) ?? []), ...rowTitlesOf(statement)]);
}

/** In Go, the field of each row that goes to `t.Run(row.name, …)` and nowhere else. */
function rowTitlesOf(test: Statement): Token[] {
  const nested = withNested(test);
  const [loop, ...otherLoops] = nested.filter((each) => has(each, 'iterated'));
  const [title] = loop ? marksWithin(loop, 'title') : [];
  const [row, dot, field, ...more] = tokensOf(title?.parts ?? []).map(({ text }) => text);
  if (!loop || otherLoops.length > 0 || dot !== '.' || more.length > 0) return [];
  if (!marksOf(loop, 'binds').some((mark) => nameOf(mark) === row)) return [];

  const words = tokensOf(test.parts).map(({ text }) => text);
  const isCopy = (at: number) => [at, at - 2].some((from) => words.slice(from, from + 3).join() === `${row},:=,${row}`);
  const reads = words.filter((word, at) => word === field && words[at - 1] === '.');
  const wholeUses = words.filter((word, at) => word === row && words[at + 1] !== '.' && !isCopy(at));
  const callsMethod = words.some((word, at) => word === row && words[at + 1] === '.' && words[at + 3] === '(');
  if (reads.length > 1 || wholeUses.length > 1 || callsMethod) return [];

  const iterated = marksOf(loop, 'iterated').flatMap(({ parts }) => parts);
  const name = codeOf(iterated);
  const isOnlyLoopedOver = variablesOf(test.parts).filter((each) => each === name).length === 2;
  const source = (isOnlyLoopedOver && nested.find((each) => declaredBy(each).includes(name))?.parts) || iterated;
  const rows = source.filter(isList).flatMap(({ kind, items }) => (kind === 'table' ? items : []));
  return rows.flatMap(({ parts }) => {
    let depth = 0;
    return parts.filter(isToken).filter(({ text }, at, tokens) => {
      depth += Number(text === '{') - Number(text === '}');
      return depth === 1 && STRING.test(text) && tokens[at - 1]?.text === ':' && tokens[at - 2]?.text === field;
    });
  });
}

/** The titles of the groups and classes around a test, which are a part of its full title. */
export const groupsOf = ({ scope }: Unit): string =>
  scope
    .split('\n')
    .filter((title) => title && !/^(#?if|unless|for(each)?|while)\b|^tests$/.test(title))
    .join(' ');

export const retitleOf = (old: Token, now: Token): Retitle => [old.text.slice(1, -1), now.text.slice(1, -1)];

/** Whether most of an old test's statements stand in a new one, which is then that test under another title. */
export function resembles(old: Unit, now: Unit): boolean {
  const linesOf = ({ statement }: Unit) =>
    blocksOf(statement).flatMap(({ items }) => items.map(({ parts }) => codeOf(parts)));
  const [before, after] = [linesOf(old), new Set(linesOf(now))];
  return before.filter((line) => after.has(line)).length * 2 > before.length;
}
