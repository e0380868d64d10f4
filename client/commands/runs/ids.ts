import { wordSet } from '../../../shared/text.ts';

const FILLERS = wordSet('a an the of to in on for and is are');
const MAX_WORDS = 4;
const MAX_LENGTH = 40;

/** Safe as a branch's name, a folder's and a word of a shell line. */
const wordsOf = (text: string): string[] =>
  text
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z0-9]+/g) ?? [];

const joined = (words: string[]) => words.join('-').slice(0, MAX_LENGTH).replace(/-$/, '') || 'run';

export const idOfTicket = (name: string): string => joined(wordsOf(name));

export const idOfStatement = (statement: string): string =>
  joined(
    wordsOf(statement)
      .filter((word) => !FILLERS.has(word))
      .slice(0, MAX_WORDS),
  );

export function unusedId(wanted: string, taken: ReadonlySet<string>): string {
  let id = wanted;
  for (let number = 2; taken.has(id); number++) id = `${wanted}-${number}`;
  return id;
}
