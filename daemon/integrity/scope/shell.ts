import { parse } from 'shell-quote';

// Scripts name their neighbours through their own folder or the project's; callers try a path against both.
const FOLDER_PREFIX = /(\$\((dirname|git rev-parse|pwd|CURDIR)[^()\n]{0,80}\)|\$\{\w+(%\/\*)?\}|\$\w+)"?\//g;
const LEADING = /^(\w+=.*|if|then|elif|else|do|while|until|!|\{|time|exec|command)$/s;

/** The simple commands in shell text, nested ones included, as far as they can be told without running it. */
export function simpleCommands(text: string): string[][] {
  const commands: string[][] = [];
  const variables = new Map<string, string>();
  const lines = text
    .replaceAll('\\\n', ' ')
    .replace(FOLDER_PREFIX, (prefix) => (prefix.endsWith('"/') ? '."/' : './'))
    .replace(/"?\$\(|`/g, ' ; ')
    .replaceAll(')"', ')')
    .split('\n');
  for (const line of lines) {
    let words: string[] = [];
    commands.push(words);
    for (const token of tokensOf(line, variables)) {
      if (typeof token !== 'string') {
        if ('pattern' in token) words.push(token.pattern);
        else if ('op' in token && /^[|&;(]/.test(token.op)) {
          words = [];
          commands.push(words);
        }
      } else if (words.length > 0 || !LEADING.test(token)) words.push(token);
      else if (token.includes('=')) {
        variables.set(token.slice(0, token.indexOf('=')), token.slice(token.indexOf('=') + 1));
      }
    }
  }
  return commands.filter((words) => words.length > 0);
}

function tokensOf(line: string, variables: Map<string, string>) {
  try {
    return parse(line.slice(0, 4000), (name) => variables.get(name) ?? `$${name}`);
  } catch {
    // shell-quote refuses substitutions that bash accepts.
    return line.trim().split(/\s+/);
  }
}
