import { posix } from 'node:path';
import { parse } from 'shell-quote';

export type Word = string | { glob: string };

/** One program of a check that needs no shell. */
export interface Step {
  env: Record<string, string>;
  /** From where the check starts, after any `cd`. */
  cwd: string;
  words: Word[];
  negated: boolean;
}

const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
const SHELL_WORDS = /^(\.|:|\[\[|\{|case|command|eval|exec|exit|export|for|if|set|source|type|unset|until|while)$/;

/** Syntax that shell-quote would read differently from a shell, wherever it is not quoted. */
function hasShellSyntax(command: string): boolean {
  const unescaped = command.replace(/'[^']*'|"(?:\\.|[^"\\])*"|\\./gs, (quoted) =>
    quoted === '\\\n' || (quoted.startsWith('"') && /`|\$[\w{(?@*#!$]/.test(quoted.replace(/\\./gs, ''))) ? '$' : '_',
  );
  return /[\n`$'"#\\]|(^|[\s=])~|\{.*(,|\.\.).*\}/.test(unescaped);
}

export const textOf = (word: Word): string => (typeof word === 'string' ? word : word.glob);

/** The steps of `A=1 cmd`, `cd dir && cmd`, `a && b` and `! cmd`. Undefined for anything that needs a shell. */
export function planCommand(command: string): Step[] | undefined {
  if (hasShellSyntax(command)) return undefined;
  const segments: Word[][] = [[]];
  for (const token of parse(command, (name) => `$${name}`)) {
    if (typeof token === 'string') segments.at(-1)?.push(token);
    else if ('pattern' in token) segments.at(-1)?.push({ glob: token.pattern });
    else if ('op' in token && token.op === '&&') segments.push([]);
    else return undefined;
  }
  const steps: Step[] = [];
  let cwd = '';
  for (const words of segments) {
    const negated = words[0] === '!';
    if (negated) words.shift();
    const env: Record<string, string> = {};
    for (;;) {
      const [, name, value = ''] = ASSIGNMENT.exec(textOf(words[0] ?? '')) ?? [];
      if (!name) break;
      env[name] = value;
      words.shift();
    }
    const [program, folder] = words;
    if (typeof program !== 'string' || !program || SHELL_WORDS.test(program)) return undefined;
    if (program !== 'cd') steps.push({ env, cwd, words, negated });
    else if (typeof folder !== 'string' || words.length !== 2 || negated) return undefined;
    else cwd = posix.isAbsolute(folder) ? folder : posix.join(cwd, folder);
  }
  return steps.length > 0 ? steps : undefined;
}

/** Every check as steps: one that needs a shell is a single step that runs bash. */
export const stepsOf = (command: string): Step[] =>
  planCommand(command) ?? [{ env: {}, cwd: '', words: ['bash', '-o', 'pipefail', '-c', command], negated: false }];
