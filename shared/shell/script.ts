import type { CommandArgument, WordPart } from 'unbash';
import { readShell, unquoted } from './commands.ts';

type Variables = Map<string, string>;

/** So that `A=$A$A`, repeated, cannot fill the memory. */
const MAX_VALUE_LENGTH = 4_000;
const RUNS_ITS_ARGUMENTS = /^(exec|command)$/;

const withoutQuotes = (parts: readonly WordPart[] = []): WordPart[] =>
  parts.flatMap((part) => (part.type === 'DoubleQuoted' ? [...part.parts] : part));

function valueOfPart(part: WordPart, next: WordPart | undefined, variables: Variables): string {
  if ('value' in part) return part.value;
  // Scripts name their neighbours through their own folder or the project's, as in `$ROOT/x`. Callers try both.
  if (part.type !== 'BraceExpansion' && next && 'value' in next && next.value.startsWith('/')) return '.';
  if (part.type === 'SimpleExpansion') return variables.get(part.text.slice(1)) ?? part.text;
  return (part.type === 'ParameterExpansion' && !part.operation && variables.get(part.parameter)) || part.text;
}

function filledIn(word: CommandArgument, variables: Variables): string {
  if (word.type !== 'Word' || !word.parts) return unquoted(word);
  return withoutQuotes(word.parts)
    .map((part, index, parts) => valueOfPart(part, parts[index + 1], variables))
    .join('');
}

/** `$CMD` and `"${CMD[@]}"` stand for several words. */
const isList = ({ text }: CommandArgument) => /^\$\w+$|^\$\{\w+\}$|^"?\$\{\w+\[@\]\}"?$/.test(text);

/** The words of each command in a script, with the variables that the script sets filled in. A file on stdin comes last. */
export function commandsInScript(text: string): string[][] {
  const variables: Variables = new Map();
  return readShell(text.replaceAll('\r\n', '\n')).commands.flatMap(({ assignments, words, redirects }) => {
    for (const { name, value } of assignments) {
      const elements = value.type === 'Word' ? [value] : value.elements;
      variables.set(
        name,
        elements
          .map((word) => filledIn(word, variables))
          .join(' ')
          .slice(0, MAX_VALUE_LENGTH),
      );
    }
    const inputs = redirects.flatMap(
      (each) => (each.type === 'Redirect' && each.operator === '<' && each.target) || [],
    );
    const argv = [...words, ...inputs].flatMap((word) => {
      const value = filledIn(word, variables);
      return isList(word) ? value.split(/\s+/).filter(Boolean) : value;
    });
    while (RUNS_ITS_ARGUMENTS.test(argv[0] ?? '')) argv.shift();
    return words.length > 0 && argv.length > 0 ? [argv] : [];
  });
}

/** Whether another command looks at what one prints, through a pipe or a substitution. */
export function capturesOutput(text: string): boolean {
  const { syntax, hasPipe } = readShell(text);
  return hasPipe || syntax.has('CommandExpansion');
}
