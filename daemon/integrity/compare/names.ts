import type { Unit } from '../syntax/outline.ts';
import { isToken, marksWithin, nameOf, type Statement, tokensOf, variablesOf } from '../syntax/statement.ts';

export interface Names {
  /** Every variable that the code mentions. */
  variables: ReadonlySet<string>;
  /** Those that it declares itself, or takes as parameters. */
  bound: ReadonlySet<string>;
  /** Every token, the names of fields and methods among them. */
  words: ReadonlySet<string>;
}

/** A helper with such a name is taken to assert. */
export const NAMED_AS_CHECK = /test|check|assert|verify|expect|ensure|round_?trip|should|must|^eq/i;

/** These languages tell methods of one name apart by their parameters. */
export const HAS_OVERLOADS = /^(java|csharp|kotlin)$/;

const known = new WeakMap<Statement, Names>();

export function namesIn(statement: Statement): Names {
  const names = known.get(statement) ?? {
    variables: new Set(variablesOf(statement.parts)),
    bound: new Set(
      marksWithin(statement, 'declares', 'binds')
        .filter(({ parts }) => tokensOf(parts).length <= 3)
        .map(nameOf),
    ),
    words: new Set(tokensOf(statement.parts).map(({ text }) => text)),
  };
  known.set(statement, names);
  return names;
}

/** Whether the unit reads a variable that it does not bind itself. */
export function uses({ statement, guard, conditions }: Unit, name: string): boolean {
  const { variables, bound } = namesIn(statement);
  return (
    (variables.has(name) && !bound.has(name)) ||
    [guard, ...conditions].some((head) => namesIn(head).variables.has(name))
  );
}

/** Whether the name stands anywhere in the unit, also as a field, a method or the string that names a data provider. */
export function mentions({ statement, guard }: Unit, name: string): boolean {
  return [statement, guard].some((code) => namesIn(code).words.has(name) || namesIn(code).words.has(`"${name}"`));
}

/** The names in what a statement calls first: `['a', 'b']` for `await a.b(c).d()`. */
export function calleeOf({ parts }: Statement): string[] {
  const words = parts
    .map((part) => (isToken(part) ? part.text : '{'))
    .filter((word) => !/^(‹|await|void|return|yield)$/.test(word));
  const names: string[] = [];
  for (let at = 0; /^[@$]?[\p{L}_][\p{L}\p{N}_$]*[?!]?$/u.test(words[at] ?? ''); at += 2) {
    names.push(words[at] as string);
    if (!/^(\??\.|->|::)$/.test(words[at + 1] ?? '')) break;
  }
  return names;
}
