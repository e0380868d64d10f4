import { badInput } from '../../shared/errors.ts';
import { clip } from '../../shared/text.ts';
import type { Flag } from './command.ts';
import {
  didYouMean,
  findCommand,
  flagsOf,
  isShuffle,
  nearest,
  needsQuotes,
  otherNamesFor,
  takesWords,
  VERBS,
} from './parse.ts';
import { synopsis } from './usage.ts';

/** A word, or quoted text. A quote counts only around a whole word, so an apostrophe is just text. */
const WORD = /(--[\w-]+=)?(?:"((?:\\.|[^\\])*?)"(?=\s|$)|'([\s\S]*?)'(?=\s|$)|“([\s\S]*?)”(?=\s|$))|\S+/g;

/** `run` and `runs` are for terminals, so `/goal run the migration` is a statement. */
const SLASH_WORDS = VERBS.filter((verb) => verb !== 'run' && verb !== 'runs');

interface Word {
  value: string;
  isQuoted: boolean;
  /** How many words come before it. */
  place: number;
  start: number;
  end: number;
}

function wordsOf(line: string): Word[] {
  return [...line.matchAll(WORD)].map(({ 0: raw, 1: flag = '', 2: double, 3: single, 4: curly, index }, place) => {
    const quoted = double?.replaceAll('\\"', '"') ?? single ?? curly;
    const value = quoted === undefined ? raw : flag + quoted;
    return { value, isQuoted: quoted !== undefined && !flag, place, start: index, end: index + raw.length };
  });
}

/** `/goal TEXT` means `set`, unless the text looks like a slip for a verb. */
function isStatement([first, ...rest]: Word[]): boolean {
  const verb = first?.value.toLowerCase() ?? '';
  if (first?.isQuoted) return true;
  const others = rest.filter(({ value }) => !value.startsWith('-'));
  // Taken as a command, "complete the migration" would end the goal for good.
  if (verb === 'complete' && others.length > 1) {
    throw badInput('To end the goal unproven, use `/goal achieved REASON`. For a new goal, use `/goal set …`.');
  }
  if (SLASH_WORDS.includes(verb)) return false;
  const guess = nearest(verb, SLASH_WORDS);
  // "lock the door" and "get it done" are near a verb too, so a sentence needs a closer likeness.
  const isClose =
    guess?.[0] === verb[0] &&
    (isShuffle(verb, guess ?? '') || /^(abandon|unblock|snooze|criterion)$/.test(guess ?? ''));
  const isSlip = guess && (others.length === 0 || isClose);
  const meant = (rest.length === 0 && otherNamesFor(verb)) || (isSlip && [guess]);
  if (meant) {
    throw badInput(`"${verb}" is not a command. ${didYouMean('/goal', meant)} For a new goal, use \`/goal set …\`.`);
  }
  return true;
}

/** A flag as it may be typed: with one dash, or with the long dash that a keyboard makes of two. */
const FLAG = /^(?:--?|[–—])([a-z][\w-]+)(=|$)/i;

/** Text that ends like this is not finished, so a flag that follows is what it speaks of. */
const UNFINISHED = / (the|for|with|without|of|to|and|or)$|^([Aa]dd|[Ss]upport|[Ii]mplement|[Rr]emove|[Tt]he)$/;

/** These change only how a command answers, so next to a text they are taken as part of it. */
const SELDOM_MEANT = ['json', 'help', 'directory', 'run'];

/** A word that is, or is nearly, one of the command's flags. */
interface FlagWord {
  name: string;
  flag: Flag;
  isExact: boolean;
  /** Its value is the next word. */
  takesNext: boolean;
}

function flagWord({ value, isQuoted }: Word, known: Record<string, Flag>): FlagWord | undefined {
  const typed = value === '-y' ? '--yes' : value;
  const [, given, inline] = (!isQuoted && FLAG.exec(typed)) || [];
  const name = given && nearest(given.toLowerCase(), Object.keys(known));
  const flag = name && known[name];
  if (!flag) return undefined;
  // Here the session is known, so that flag needs no id.
  const takesNext = !!flag.value && !inline && name !== 'session';
  return { name, flag, isExact: given === name && typed.startsWith('--'), takesNext };
}

/** Whether more of the text comes among these words. */
function hasText(words: Word[], known: Record<string, Flag>): boolean {
  return words.some(
    (word, index) =>
      (word.isQuoted || !/^[-–—]/.test(word.value)) &&
      !(index > 0 && flagWord(words[index - 1] as Word, known)?.takesNext),
  );
}

/** Whether a flag is a word of the text, as in "Add a --json flag". `text`: the words of it so far. */
function isSpokenOf(
  word: Word,
  text: Word[],
  after: Word[],
  known: Record<string, Flag>,
  isImplicit: boolean,
): boolean {
  const { name, flag, takesNext } = flagWord(word, known) as FlagWord;
  const [value] = after;
  if (word.value.includes('=') || (takesNext && value?.isQuoted)) return false;
  if (text.length === 0) return isImplicit && word.place === 0 && SELDOM_MEANT.includes(name) && hasText(after, known);
  if (text.length === 1 && text[0]?.isQuoted) return false;
  const followsText = text.at(-1)?.place === word.place - 1;
  if (followsText && (SELDOM_MEANT.includes(name) || UNFINISHED.test(text.map((each) => each.value).join(' '))))
    return true;
  if (followsText && /^an?$/.test(text.at(-1)?.value ?? '') && hasText(after, known)) return true;
  if (!takesNext) return followsText && hasText(after, known);
  return followsText && !takesWords(flag) && /^[a-z]+[,.]?$/.test(value?.value ?? '') && hasText(after.slice(1), known);
}

/** Turns what was typed after `/goal` into a command line. What is no flag stays as it was typed. */
export function slashArguments(line: string, sessionId: string): string[] {
  const words = wordsOf(line);
  const lead = words.filter(({ value, isQuoted }) => isQuoted || !/^--[a-z]/.test(value));
  const isImplicit =
    words[0] !== lead[0] ? !SLASH_WORDS.includes(lead[0]?.value.toLowerCase() ?? '') : isStatement(words);
  const command = findCommand('/goal', isImplicit ? ['set'] : lead.map(({ value }) => value));
  const known: Record<string, Flag> = flagsOf(command);
  const slots = command.args?.split(' ') ?? [];
  const takesText = !!slots.at(-1)?.includes('...');

  const nameLength = isImplicit ? 0 : command.name.split(' ').length;
  const flags: string[] = [];
  const plain: Word[] = [];
  for (let index = 0; index < words.length; index++) {
    const word = words[index] as Word;
    const found = flagWord(word, known);
    if (!found) {
      if (!takesText && !word.isQuoted && /^--[\w-]/.test(word.value)) flags.push(word.value);
      else plain.push(word);
      continue;
    }
    const after = words.slice(index + 1);
    if (takesText && isSpokenOf(word, plain.slice(nameLength + slots.length - 1), after, known, isImplicit)) {
      plain.push(word);
      continue;
    }
    const { name, flag, isExact, takesNext } = found;
    const [value, next] = after;
    if (!isExact) {
      const orText = takesText ? ' If it is text, put quotes around the whole text.' : '';
      throw badInput(`${clip(word.value, 60)} is not a flag of ${command.name}. Did you mean --${name}?${orText}`);
    }
    if (!takesNext) {
      flags.push(word.value === '--session' ? `--session=${sessionId}` : word.value);
      continue;
    }
    if (!value) throw badInput(`--${name} needs a value: --${name} ${flag.value}`);
    const splitsText = plain.length > nameLength && next && !next.isQuoted && !/^(--[a-z]|-y$)/.test(next.value);
    if (takesWords(flag) && !value.isQuoted && splitsText) throw needsQuotes(name, `${value.value} ${next.value}`);
    flags.push(`--${name}=${value.value}`);
    index += 1;
  }

  const given = plain.slice(nameLength);
  if (!takesText && given.length > slots.length) {
    throw badInput(
      `Usage: /goal ${synopsis(command)}. For a new goal that starts with that word, use \`/goal set …\`.`,
    );
  }
  const text = takesText ? given.splice(slots.length - 1) : [];
  const gapBefore = (word: Word) => /\s*$/.exec(line.slice(Math.max(0, word.start - 200), word.start))?.[0];
  const verbatim = text
    .map((word, index) => (index > 0 ? gapBefore(word) : '') + line.slice(word.start, word.end))
    .join('');
  const rest = text.length > 1 ? [verbatim] : text.map(({ value }) => value);
  return [...command.name.split(' '), ...flags, '--', ...given.map(({ value }) => value), ...rest];
}
