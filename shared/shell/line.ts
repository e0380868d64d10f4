import { wordSet } from '../text.ts';
import { type Command, readShell, unquoted } from './commands.ts';

const READERS = wordSet(`
  cat head tail less ls tree stat file wc grep egrep fgrep rg jq diff cmp
  pwd cd echo printf which true test [ cut tr nl du basename dirname realpath date sleep
`);
const READING_GIT = /^(status|diff|log|show|blame|grep|ls-files|rev-parse|check-ignore)$/;

/** A substitution's output can become a flag such as `-delete`, and a function can take a reader's name. */
const UNPREDICTABLE = ['CommandExpansion', 'ArithmeticCommandExpansion', 'Function', 'Coproc'] as const;

/** The files that a command's redirects open for writing. */
export const filesWritten = ({ redirects }: Command): string[] =>
  redirects.flatMap((redirect) => {
    if (redirect.type !== 'Redirect' || !redirect.operator.includes('>')) return [];
    const path = redirect.target?.value ?? '';
    const isDescriptor = redirect.operator === '>&' && /^(\d+-?|-)$/.test(path);
    return isDescriptor || path === '/dev/null' ? [] : path;
  });

export const isGoalctl = (word = '') => /(^|\/)goalctl(\.cjs)?$/.test(word);

/** Whether the program itself only reads. Its output may still be redirected to a file. */
export function onlyReads({ assignments, words }: Command): boolean {
  // A variable such as PATH or GIT_PAGER can make a reader run anything.
  if (assignments.length > 0) return false;
  const [program, ...args] = words.map(unquoted);
  if (program === undefined) return true;
  if (program === 'git') return READING_GIT.test(args[0] ?? '') && !args.some((arg) => arg.startsWith('--output'));
  if (program === 'find') return !args.some((arg) => /^-(exec|ok|delete|fprint|fls)/.test(arg));
  if (program === 'sed') return args[0] === '-n' && /^[\d,$]+p$/.test(args[1] ?? '') && !args.includes('-i');
  return READERS.has(program) || isGoalctl(program);
}

/** Whether a shell line plainly changes nothing that a check could depend on. One that cannot be parsed may. */
export function isReadOnly(line: string): boolean {
  const { commands, syntax, hasErrors } = readShell(line);
  if (hasErrors || UNPREDICTABLE.some((type) => syntax.has(type))) return false;
  return commands.every((command) => filesWritten(command).length === 0 && onlyReads(command));
}
