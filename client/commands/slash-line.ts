import { badInput } from '../../shared/errors.ts';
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

interface Word {
  value: string;
  isQuoted: boolean;
  start: number;
  end: number;
}

function wordsOf(line: string): Word[] {
  return [...line.matchAll(WORD)].map(({ 0: raw, 1: flag = '', 2: double, 3: single, 4: curly, index }) => {
    const quoted = double?.replaceAll('\\"', '"') ?? single ?? curly;
    const value = quoted === undefined ? raw : flag + quoted;
    return { value, isQuoted: quoted !== undefined && !flag, start: index, end: index + raw.length };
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
  if (VERBS.includes(verb)) return false;
  const guess = nearest(verb, VERBS);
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

/** Turns what was typed after `/goal` into a command line. Flags count anywhere, and the rest stays as it was typed. */
export function slashArguments(line: string, sessionId: string): string[] {
  const words = wordsOf(line);
  const lead = words.filter(({ value, isQuoted }) => isQuoted || !/^--[a-z]/.test(value));
  const isImplicit = words[0] !== lead[0] ? !VERBS.includes(lead[0]?.value.toLowerCase() ?? '') : isStatement(words);
  const command = findCommand('/goal', isImplicit ? ['set'] : lead.map(({ value }) => value));
  const known: Record<string, { value?: string }> = flagsOf(command);
  const slots = command.args?.split(' ') ?? [];
  const takesText = !!slots.at(-1)?.includes('...');

  const nameLength = isImplicit ? 0 : command.name.split(' ').length;
  const flags: string[] = [];
  const plain: Word[] = [];
  for (let index = 0; index < words.length; index++) {
    const word = words[index] as Word;
    const [, name = '', inline] =
      (!word.isQuoted && /^--([\w-]+)(=)?/.exec(word.value === '-y' ? '--yes' : word.value)) || [];
    const flag = Object.hasOwn(known, name) ? known[name] : undefined;
    const [value, next] = [words[index + 1], words[index + 2]];
    const splitsText = plain.length > nameLength && next && !next.isQuoted && !/^(--[a-z]|-y$)/.test(next.value);
    if (takesWords(flag) && !inline && value && !value.isQuoted && splitsText) {
      throw needsQuotes(name, `${value.value} ${next.value}`);
    }
    // Here the session is known, so the flag needs no id.
    if (name === 'session' && !inline) flags.push(`--session=${sessionId}`);
    else if (flag?.value && !inline && words[index + 1]) flags.push(`--${name}=${words[++index]?.value}`);
    else if (flag?.value && !inline) throw badInput(`--${name} needs a value: --${name} ${flag.value}`);
    else if (flag || (name && !takesText)) flags.push(word.value);
    else plain.push(word);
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
