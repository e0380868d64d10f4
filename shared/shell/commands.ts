import { posix } from 'node:path';
import { type Assignment, type CommandArgument, forEachChild, parse, type Redirection, type SyntaxNode } from 'unbash';

/** One program with its arguments. The head of a `for` loop counts as one, and a redirected block as one with no words. */
export interface Command {
  assignments: Assignment[];
  words: CommandArgument[];
  redirects: readonly Redirection[];
  /** Where earlier `cd`s have led, from where the text starts. */
  folder: string;
}

export interface Reading {
  /** In the order in which they would run, so a substitution's commands come before the command that holds it. */
  commands: Command[];
  /** Every kind of syntax that the text uses. */
  syntax: Set<SyntaxNode['type']>;
  /** Apart from `syntax`, where `! cmd` and `time cmd` count as pipelines too. */
  hasPipe: boolean;
  /** The text is not valid bash, so some commands may be missing. */
  hasErrors: boolean;
}

/** A subshell gets a copy, so that its `cd` ends with it. */
interface ShellState {
  folder: string;
}

/** In syntax nodes, of which one `$(…)` or `if` takes about five. Each level may scan the whole text again. */
const MAX_DEPTH = 100;
const MAX_FOLDER_LENGTH = 1_000;
const FOR = { type: 'Word', text: 'for', value: 'for', pos: 0, end: 0 } as const;
const SUBSHELLS = /^(Subshell|CommandExpansion|ProcessSubstitution)$/;

/** A word without its quotes. Variables and substitutions stay as they are written. */
export const unquoted = (word: CommandArgument): string =>
  word.type === 'Word' ? word.value : word.value.type === 'Word' ? `${word.name}=${word.value.value}` : word.text;

function commandOf(node: SyntaxNode, folder: string): Command | undefined {
  const empty = { assignments: [], words: [], redirects: [], folder };
  if (node.type === 'Redirected') return { ...empty, redirects: node.redirects };
  if (node.type === 'For') return { ...empty, words: [FOR, ...(node.wordlist ?? [])] };
  if (node.type !== 'Command') return undefined;
  const assignments = node.prefix.filter((each) => each.type === 'Assignment');
  const words = node.name ? [node.name, ...node.args] : [];
  return { assignments, words, redirects: node.redirects, folder };
}

const runsShell = (node: SyntaxNode) =>
  node.type === 'Command' && [node.name, ...node.args].some((word) => /(^|\/)(ba|z|da)?sh$/.test(word?.text ?? ''));

/** A here-document is only text, unless its own command or a later one in its pipeline is a shell. */
function scriptsFedToShell(node: SyntaxNode): string[] {
  const pipeline: readonly SyntaxNode[] = node.type === 'Pipeline' ? node.commands : [node];
  return pipeline
    .slice(0, pipeline.findLastIndex(runsShell) + 1)
    .filter((feeder) => feeder === node || !runsShell(feeder))
    .flatMap((feeder) => (feeder.type === 'Command' ? feeder.redirects : []))
    .flatMap((input) =>
      input.type === 'HereDoc' ? input.body.text : (input.type === 'HereString' && input.target?.value) || [],
    );
}

function walk(node: SyntaxNode, outer: ShellState, depth: number, reading: Reading): void {
  if (depth > MAX_DEPTH) throw new RangeError('The shell text is nested too deeply');
  const state = SUBSHELLS.test(node.type) ? { ...outer } : outer;
  const command = commandOf(node, state.folder);
  reading.syntax.add(node.type);
  if (node.type === 'Pipeline' && node.operators.length > 0) reading.hasPipe = true;
  if (node.type === 'Script' && node.errors?.length) reading.hasErrors = true;
  forEachChild(node, (child) => walk(child, state, depth + 1, reading));
  if (command) reading.commands.push(command);
  if (node.type === 'Command' && node.name?.value === 'cd') {
    const to = node.args[0] ? unquoted(node.args[0]) : '.';
    const folder = posix.isAbsolute(to) ? to : posix.join(state.folder, to);
    if (folder.length <= MAX_FOLDER_LENGTH) state.folder = folder;
  }
  for (const script of scriptsFedToShell(node)) walk(parse(script), { ...state }, depth + 1, reading);
}

/** Adds the text's commands to the reading. Gives the offset of its first error, if it has one. */
function readInto(reading: Reading, text: string, state: ShellState): number | undefined {
  try {
    const script = parse(text);
    walk(script, state, 0, reading);
    return script.errors?.[0]?.pos;
  } catch {
    // Too deep for the walk, or for the parser's own stack.
    reading.hasErrors = true;
    return 0;
  }
}

/** The commands in shell text, nested ones included, as far as they can be told without running it. */
export function readShell(text: string): Reading {
  const reading: Reading = { commands: [], syntax: new Set(), hasPipe: false, hasErrors: false };
  const state = { folder: '.' };
  const errorAt = readInto(reading, text, state);
  // The parser may give up at an error, but zsh or make would go on. So each later line is also read by itself.
  const rest = errorAt === undefined ? [] : text.slice(errorAt).replace(/^\S+/, '').split('\n');
  for (const line of rest) readInto(reading, line, state);
  return reading;
}
