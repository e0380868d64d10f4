import { oneLine } from '../text.ts';

const SUBJECT_LENGTH = 72;
const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|vs|etc))\.(?= \p{Lu}|$)|(?<=[!?])(?= \p{Lu})|。/u;

/** A statement's first sentence, as the subject of a commit or a pull request. */
export function subjectOf(statement: string): string {
  const sentence = oneLine(statement).split(SENTENCE_END, 1)[0] || oneLine(statement);
  if (sentence.length <= SUBJECT_LENGTH) return sentence;
  const start = sentence.slice(0, SUBJECT_LENGTH - 1);
  // A ticket's statement begins with its title and a colon. One word is too little of a title.
  return /^\S*[^\s:] .*?(?=: )/.exec(start)?.[0] ?? `${start.replace(/,? \S*$|[\ud800-\udbff]$/, '')}…`;
}

/** The subject, and below it the whole statement if that says more. */
export function commitMessageOf(statement: string): string {
  const [subject, whole] = [subjectOf(statement), oneLine(statement)];
  return whole.length > subject.length + 1 || subject.endsWith('…') ? `${subject}\n\n${whole}` : subject;
}
