/** Source code less its comments and layout: tokens, and blocks of further statements. */
export type Statement = (string | Statement[])[];

/** Stands for a space inside a literal, so that patterns over space-joined tokens never match a string's content. */
export const INNER_SPACE = '\u2423';

export const literal = (text: string): string => text.replaceAll(' ', INNER_SPACE);

/** Adds a token, leaving out the comma that a formatter may put before a closing bracket. */
export function append(statement: Statement, token: string): void {
  if (statement.at(-1) === ',' && /^[)\]}>]$/.test(token)) statement.pop();
  statement.push(token);
}

/** `whole` may turn a nested statement into a single token. */
export function tokensOf(
  statement: Statement,
  whole?: (nested: Statement) => string | undefined,
  into: string[] = [],
): string[] {
  for (const part of statement) {
    if (typeof part === 'string') {
      into.push(part);
      continue;
    }
    into.push('{');
    for (const nested of part) {
      const token = whole?.(nested);
      if (token) into.push(token);
      else tokensOf(nested, whole, into).push(';');
    }
    into.push('}');
  }
  return into;
}

export const codeOf = (statement: Statement): string => tokensOf(statement).join(' ');

export const blocksOf = (statement: Statement): Statement[][] => statement.filter((part) => typeof part !== 'string');

/** The statement with its blocks emptied. */
export const headOf = (statement: Statement): Statement =>
  statement.map((part) => (typeof part === 'string' ? part : []));

/** The index of the bracket that closes the one at `open`. */
export function closing(tokens: string[], open: number): number {
  let depth = 0;
  for (let at = open; at < tokens.length; at++) {
    const token = tokens[at];
    if (token === '(' || token === '[' || token === '{') depth++;
    else if ((token === ')' || token === ']' || token === '}') && --depth === 0) return at;
  }
  return tokens.length;
}
