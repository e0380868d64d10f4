import { parseArgs } from 'node:util';
import { distance } from 'fastest-levenshtein';
import { badInput } from '../../shared/errors.ts';
import { clip, oneLine } from '../../shared/text.ts';
import { COMMON_FLAGS, type Command, type Flags } from './command.ts';
import { COMMANDS } from './table.ts';
import { synopsis } from './usage.ts';

export interface Parsed {
  command: Command;
  args: string[];
  flags: Flags;
}

const namesOf = (command: Command) => [command.name, ...(command.aliases ?? [])];

export const VERBS = [...new Set(COMMANDS.flatMap(namesOf).map((name) => name.split(' ')[0] ?? ''))];

export const isShuffle = (a: string, b: string): boolean => [...a].sort().join('') === [...b].sort().join('');

/** The word that this one is probably a slip for. Two swapped letters count as two edits. */
export function nearest(word: string, candidates: string[]): string | undefined {
  const edits = (candidate: string) => (isShuffle(word, candidate) ? 1 : distance(word, candidate));
  if (candidates.includes(word)) return word;
  const [best] = word.length > 30 ? [] : candidates.toSorted((a, b) => edits(a) - edits(b));
  return best && edits(best) <= (word.length > 4 ? 2 : 1) ? best : undefined;
}

/** What people type who have not read the list, and what they may mean. */
const OTHER_NAMES = [
  { typed: ['stop', 'end', 'quit'], meant: ['pause', 'abandon'] },
  { typed: ['done', 'finish'], meant: ['check', 'achieved'] },
  { typed: ['list', 'ls', 'show'], meant: ['status', 'history'] },
  { typed: ['add', 'new', 'create'], meant: ['set', 'criterion add'] },
  { typed: ['install', 'setup'], meant: ['init'] },
  { typed: ['run', 'test', 'verify'], meant: ['check'] },
  { typed: ['delete', 'remove', 'rm'], meant: ['clear', 'criterion remove'] },
];

export const otherNamesFor = (word: string): string[] | undefined =>
  OTHER_NAMES.find(({ typed }) => typed.includes(word))?.meant;

export const didYouMean = (program: string, names: string[]): string =>
  `Did you mean ${names.map((name) => `\`${program} ${name}\``).join(' or ')}?`;

/** The commands of two words that start with this one. */
export const familyOf = (verb: string): Command[] =>
  COMMANDS.filter(({ name }) => name.startsWith(`${verb.toLowerCase()} `));

/** The command that the first one or two words name. */
export function findCommand(program: string, [verb = '', object = '']: string[]): Command {
  const first = verb.toLowerCase();
  const command = COMMANDS.find((each) =>
    [first, `${first} ${object.toLowerCase()}`].some((name) => namesOf(each).includes(name)),
  );
  if (command) return command;
  const family = familyOf(first);
  if (family.length > 0) {
    throw badInput(['Say which:', ...family.map((each) => `  ${program} ${synopsis(each)}`)].join('\n'));
  }
  const guess = nearest(first, VERBS);
  const meant = otherNamesFor(first) ?? (guess && [guess]);
  const advice = meant
    ? didYouMean(program, meant)
    : `\`${program} help${program === 'goalctl' ? ' all' : ''}\` lists them.`;
  throw badInput(`"${clip(oneLine(verb), 60)}" is not a command. ${advice}`);
}

export const flagsOf = (command: Command) => ({ ...COMMON_FLAGS, ...command.flags });

function tokensOf(argv: string[], flags: typeof COMMON_FLAGS) {
  const options = Object.fromEntries(
    Object.entries(flags).map(
      ([name, { value, short }]) => [name, { type: value ? 'string' : 'boolean', ...(short && { short }) }] as const,
    ),
  );
  return parseArgs({ args: argv, options, strict: false, tokens: true }).tokens;
}

const positionals = (tokens: ReturnType<typeof tokensOf>) =>
  tokens.flatMap((token) => (token.kind === 'positional' ? token.value : []));

/** The words that name the command, wherever the common flags stand. */
export const leadingWords = (argv: string[]): string[] => positionals(tokensOf(argv, COMMON_FLAGS)).slice(0, 2);

/** With no command, any other flag is a slip, as in `goalctl --status`. */
export function requireCommonFlags(argv: string[]): void {
  for (const token of tokensOf(argv, COMMON_FLAGS)) {
    if (token.kind !== 'option' || Object.hasOwn(COMMON_FLAGS, token.name)) continue;
    const guess = nearest(token.name, VERBS);
    const advice = guess ? didYouMean('goalctl', [guess]) : '`goalctl help all` lists them.';
    throw badInput(`${clip(oneLine(token.rawName), 60)} is not a command. ${advice}`);
  }
}

export const takesWords = (flag?: { value?: string }): boolean => /^(CMD|TEXT|EXPR|TEST)$/.test(flag?.value ?? '');

export const needsQuotes = (name: string, words: string) =>
  badInput(`Put quotes around a value of several words: --${name} "${clip(oneLine(words), 80)}"`);

/** In `set "Green" --check npm test`, "test" would silently join the statement, and `npm` would be the check. */
function requireQuotedValues(command: Command, tokens: ReturnType<typeof tokensOf>): void {
  for (const [index, token] of tokens.entries()) {
    if (token.kind !== 'option' || !token.value || /\s/.test(token.value)) continue;
    if (!takesWords(command.flags?.[token.name])) continue;
    const next = tokens[index + 1];
    const hasText = positionals(tokens.slice(0, index)).length > command.name.split(' ').length;
    const isUnknownFlag = next?.kind === 'option' && !Object.hasOwn(flagsOf(command), next.name);
    const stray = next?.kind === 'positional' && hasText ? next.value : isUnknownFlag && next.rawName;
    if (!stray || (isUnknownFlag && nearest(next.name, Object.keys(flagsOf(command))))) continue;
    throw needsQuotes(token.name, `${token.value} ${stray}`);
  }
}

/** In `set Add a --json flag`, the switch would silently leave the text. */
function requireUnbrokenText(command: Command, tokens: ReturnType<typeof tokensOf>): void {
  const slots = command.args?.split(' ') ?? [];
  if (!slots.at(-1)?.includes('...') || command.keepsWords) return;
  const text = tokens
    .filter(({ kind }) => kind === 'positional')
    .slice(command.name.split(' ').length + slots.length - 1);
  const [first = 0, last = 0] = [text[0]?.index, text.at(-1)?.index];
  for (const token of tokens) {
    if (token.kind !== 'option' || token.value !== undefined || token.index < first || token.index > last) continue;
    throw badInput(`${token.rawName} stands inside the text. Put quotes around the text, or put the flag after it.`);
  }
}

/** For a word that is one of a flag's choices, as in `init claude`. */
function flagAdvice({ flags = {} }: Command, word: string): string | undefined {
  const name = Object.keys(flags).find((each) => flags[each]?.value?.split('|').includes(word));
  return name && `Did you mean --${name} ${word}?`;
}

function bindArguments(command: Command, words: string[], usage: string): string[] {
  const slots = command.args?.split(' ') ?? [];
  const missing = slots.slice(words.length).find((slot) => !slot.startsWith('['));
  if (missing) throw badInput(`${missing.replace('...', '')} is missing. ${usage}`);
  if (words.length <= slots.length || command.keepsWords) return words;
  if (!slots.at(-1)?.includes('...')) {
    const extra = words[slots.length] ?? '';
    throw badInput(`"${clip(oneLine(extra), 60)}" is one word too many. ${flagAdvice(command, extra) ?? usage}`);
  }
  return [...words.slice(0, slots.length - 1), words.slice(slots.length - 1).join(' ')];
}

/** The one parser, for the terminal and for `/goal`. */
export function parseCommand(program: string, argv: string[]): Parsed {
  const command = findCommand(program, leadingWords(argv));
  const known: typeof COMMON_FLAGS = flagsOf(command);
  const tokens = tokensOf(argv, known);
  const usage = `Usage: ${program} ${synopsis(command)} (see --help)`;
  requireQuotedValues(command, tokens);
  const flags: Flags = {};
  for (const token of tokens) {
    if (token.kind !== 'option') continue;
    const { name, rawName, value, inlineValue } = token;
    const flag = Object.hasOwn(known, name) ? known[name] : undefined;
    if (!flag) {
      const guess = nearest(name, Object.keys(known));
      const advice = guess ? `Did you mean --${guess}?` : 'If it is text, put `--` before it.';
      throw badInput(`${clip(oneLine(rawName), 60)} is not a flag of ${command.name}. ${advice} ${usage}`);
    }
    if (!flag.value && value !== undefined) throw badInput(`--${name} takes no value. ${usage}`);
    const tookAFlag = !inlineValue && /^--[a-z-]+$/.test(value ?? '');
    if (flag.value && (value === undefined || tookAFlag)) {
      throw badInput(`${rawName} needs a value: ${rawName} ${flag.value}`);
    }
    if (flag.value && !flag.repeats && name in flags) throw badInput(`--${name} is given twice. Give it once.`);
    flags[name] = flag.repeats ? [...((flags[name] as string[] | undefined) ?? []), value ?? ''] : (value ?? true);
  }
  requireUnbrokenText(command, tokens);
  const words = positionals(tokens).slice(command.name.split(' ').length);
  return { command, flags, args: flags.help ? [] : bindArguments(command, words, usage) };
}
