import { parse } from 'shell-quote';
import { wordSet } from '../text.ts';

const READERS = wordSet(`
  cat head tail less ls tree stat file wc grep egrep fgrep rg jq diff cmp
  pwd cd echo printf which true test [ cut tr nl du basename dirname realpath date
`);
const READING_GIT = /^(status|diff|log|show|blame|grep|ls-files|rev-parse|check-ignore)$/;

export interface Simple {
  words: string[];
  /** Where its output is redirected. */
  targets: string[];
}

const HERE_DOCUMENT = /^(.*<<-?[ \t]*(['"]?)(\w+)\2.*)\n[\s\S]*?^\t*\3$/gm;

/** A here-document is text, unless a shell reads it. */
const withoutDocuments = (line: string) =>
  line.includes('<<')
    ? line.replace(HERE_DOCUMENT, (whole, start) => (/\b(ba|z|da)?sh\s/.test(start) ? whole : start))
    : line;

/** The simple commands of a shell line, near enough for a guard rail. Undefined if it cannot be read. */
export function simpleCommands(line: string): Simple[] | undefined {
  const joined = withoutDocuments(line)
    .replaceAll('\\\n', ' ')
    .replace(/'[^']*'|"(?:\\.|[^"\\])*"|\n/gs, (t) => (t === '\n' ? ';' : t));
  let tokens: ReturnType<typeof parse>;
  try {
    tokens = parse(joined.replace(/(^|[\s;])#[^;]*/g, '$1'), (name) => `$${name}`);
  } catch {
    return undefined;
  }
  let command: Simple = { words: [], targets: [] };
  const commands = [command];
  let redirect: string | undefined;
  for (const token of tokens) {
    const word = typeof token === 'string' ? token : 'pattern' in token ? token.pattern : undefined;
    const op = typeof token === 'object' && 'op' in token ? token.op : ';';
    if (word !== undefined) {
      if (!redirect) command.words.push(word);
      else if (redirect.startsWith('>') && !/^(\d|\/dev\/null)$/.test(word)) command.targets.push(word);
      redirect = undefined;
    } else if (/^(>|>>|>&|<|<<<)$/.test(op)) {
      redirect = op;
    } else {
      command = { words: [], targets: [] };
      commands.push(command);
    }
  }
  return commands.filter(({ words, targets }) => words.length + targets.length > 0);
}

export const isGoalctl = (word = '') => /(^|\/)goalctl(\.cjs)?$/.test(word);

export function onlyReads({ words: [program = '', ...args] }: Simple): boolean {
  if (program === 'git') return READING_GIT.test(args[0] ?? '') && !args.some((arg) => arg.startsWith('--output'));
  if (program === 'find') return !args.some((arg) => /^-(exec|ok|delete|fprint|fls)/.test(arg));
  if (program === 'sed') return args[0] === '-n' && /^[\d,$]+p$/.test(args[1] ?? '') && !args.includes('-i');
  return READERS.has(program) || isGoalctl(program);
}

/** Whether a shell line plainly changes nothing that a check could depend on. */
export function isReadOnly(line: string): boolean {
  if (/`|\$\(/.test(line)) return false;
  return simpleCommands(line)?.every((command) => command.targets.length === 0 && onlyReads(command)) ?? false;
}
