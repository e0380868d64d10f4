import { posix } from 'node:path';
import { type PipelineNode, parse, type Word as ShellWord, type WordPart } from 'unbash';

export type Word = string | { glob: string };

/** One program of a check that needs no shell. */
export interface Step {
  env: Record<string, string>;
  /** From where the check starts, after any `cd`. */
  cwd: string;
  words: Word[];
  negated: boolean;
}

const BUILTINS = /^(\.|:|command|eval|exec|exit|export|set|source|type|unset)$/;
const HOME_FOLDER = /^~|=([^=]*:)?~/;

export const textOf = (word: Word): string => (typeof word === 'string' ? word : word.glob);

function isLiteral(part: WordPart): boolean {
  if (part.type === 'DoubleQuoted') return part.parts.every(({ type }) => type === 'Literal');
  if (part.type === 'Glob') return part.parts?.every(isLiteral) ?? true;
  return part.type === 'SingleQuoted' || part.type === 'Literal';
}

/** Whether a shell would do no more to the word than take its quotes off and expand its glob. */
function isPlain({ parts, text }: ShellWord): boolean {
  const outsideQuotes = parts?.map((part) => (part.type === 'Literal' ? part.text : '_')).join('') ?? text;
  return !HOME_FOLDER.test(outsideQuotes) && (parts ?? []).every(isLiteral);
}

/** Brackets alone make no glob, since test ids such as `test_a[1]` and routes such as `[id]` have them. */
const wordOf = ({ parts, value }: ShellWord): Word =>
  parts?.some((part) => part.type === 'Glob' && part.kind !== 'bracket') ? { glob: value } : value;

function plainCommand(node: PipelineNode, text: string): Omit<Step, 'cwd'> | undefined {
  const negated =
    node.type === 'Pipeline' &&
    node.commands.length === 1 &&
    node.prefixes.map(({ type }) => type).join() === 'Negation';
  const command = negated ? node.commands[0] : node;
  if (command?.type !== 'Command' || !command.name) return undefined;
  // unbash reports no error for `name (` with no `)`, and drops the bracket.
  if (text.slice(command.name.end).trimStart().startsWith('(')) return undefined;
  const env: Record<string, string> = {};
  for (const each of command.prefix) {
    if (each.type !== 'Assignment' || each.append || each.index) return undefined;
    if (each.value.type !== 'Word' || !isPlain(each.value)) return undefined;
    env[each.name] = each.value.value;
  }
  const words: Word[] = [];
  for (const each of [command.name, ...command.suffix]) {
    // A check's two streams are kept together in any case.
    if (each.type === 'Redirect' && /^2>& ?1$/.test(text.slice(each.pos, each.end))) continue;
    if (each.type !== 'Word' || !isPlain(each)) return undefined;
    words.push(wordOf(each));
  }
  return { env, words, negated };
}

/** The commands of a text that is nothing but `a && b && …`. */
function chainOf(text: string): readonly PipelineNode[] {
  const { commands, errors } = parse(text);
  const [statement] = commands;
  // Shells disagree on what a backslash at the very end means.
  if (!statement || statement.background || errors?.length || text.endsWith('\\')) return [];
  const { command } = statement;
  if (text.slice(command.pos, command.end).trim() !== text.trim()) return [];
  if (command.type !== 'AndOr') return [command];
  return command.operators.includes('||') ? [] : command.commands;
}

/** The steps of `A=1 cmd`, `cd dir && cmd`, `a && b` and `! cmd`. Undefined for anything that needs a shell. */
export function planCommand(text: string): Step[] | undefined {
  const steps: Step[] = [];
  let cwd = '';
  for (const command of chainOf(text).map((node) => plainCommand(node, text))) {
    const [program, folder] = command?.words ?? [];
    if (!command || typeof program !== 'string' || !program || BUILTINS.test(program)) return undefined;
    if (program !== 'cd') steps.push({ ...command, cwd });
    else if (typeof folder !== 'string' || command.words.length !== 2 || command.negated) return undefined;
    else cwd = posix.isAbsolute(folder) ? folder : posix.join(cwd, folder);
  }
  return steps.length > 0 ? steps : undefined;
}

/** Every check as steps: one that needs a shell is a single step that runs bash. */
export const stepsOf = (command: string): Step[] =>
  planCommand(command) ?? [{ env: {}, cwd: '', words: ['bash', '-o', 'pipefail', '-c', command], negated: false }];

/** The first program of a negated pipeline, as if it stood alone. */
function negatedHead(node: PipelineNode, text: string): Omit<Step, 'cwd'> | undefined {
  if (node.type !== 'Pipeline' || !node.prefixes.some(({ type }) => type === 'Negation')) return undefined;
  const [first] = node.commands;
  if (first?.type !== 'Command') return undefined;
  const step = plainCommand({ ...first, suffix: first.args }, text);
  return step && !first.redirects.some(({ operator }) => operator.startsWith('<'))
    ? { ...step, negated: true }
    : undefined;
}

/** In a check that needs a shell, the `! cmd` and `! cmd | …` that must hold for it to pass and can be run without one. */
export function negatedStepsInShell(text: string): Step[] {
  if (!text.includes('!') || planCommand(text)) return [];
  const steps: Step[] = [];
  let cwd = '';
  for (const { command } of parse(text).commands) {
    if (command.type === 'AndOr' && command.operators.includes('||')) continue;
    for (const node of command.type === 'AndOr' ? command.commands : [command]) {
      const step = negatedHead(node, text);
      if (step) steps.push({ ...step, cwd });
      if (node.type !== 'Command' || node.name?.value !== 'cd') continue;
      const folder = plainCommand(node, text)?.words[1];
      if (typeof folder !== 'string') return steps;
      cwd = posix.isAbsolute(folder) ? folder : posix.join(cwd, folder);
    }
  }
  return steps;
}
