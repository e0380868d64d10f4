import { declaredBy, isTest } from '../syntax/outline.ts';
import {
  blocksOf,
  codeOf,
  has,
  is,
  isToken,
  marksWithin,
  nameOf,
  type Part,
  type Statement,
  type Token,
  variablesOf,
} from '../syntax/statement.ts';

// Small rewrites of a test's statements after which it checks the same, or more.

export interface Binding {
  name: string;
  value: Part[];
}

/** The variable and the value of a statement such as `let name = value`. */
export function bindingOf(statement: Statement): Binding | undefined {
  const [name, ...others] = declaredBy(statement);
  const at = statement.parts.findIndex((part) => isToken(part) && /^:?=$/.test(part.text));
  if (!name || others.length > 0 || at < 0 || is(statement, 'definition')) return undefined;
  return { name, value: statement.parts.slice(at + 1).filter((part) => !isToken(part) || part.text !== ';') };
}

/** The call in `_ = call()` or `void call()`, or in one of Go's ways to check its error, such as `require.NoError(t, call())`. */
export function discardedValue(statement: Statement, isReadLater: (name: string) => boolean): Part[] | undefined {
  const texts = statement.parts.map((part) => (isToken(part) ? part.text : '{}'));
  if (texts[0] === '‹' && texts[1] === 'void') return statement.parts.slice(2, -1);
  const at = texts.findIndex((text) => /^:?=$/.test(text));
  const targets = texts.slice(0, Math.max(at, 0)).join(' ');
  if (/^(let )?_( , _)*$/.test(targets)) return statement.parts.slice(at + 1);
  if (/^(_ , )*err$/.test(targets) && !isReadLater('err')) return statement.parts.slice(at + 1);
  if (texts.slice(0, 6).join('') === 'assert.NoError(t,') return statement.parts.slice(6, -1);
  const checksError =
    is(statement, 'assertion') && /^if (_ , )*err$/.test(targets) && texts.slice(-4).join(' ') === 'err != nil {}';
  return checksError ? statement.parts.slice(at + 1, -4) : undefined;
}

/** The new statements, with each bare block and each `try` that catches nothing opened up where it is new. */
export function withoutNewWrappers(old: Statement[], now: Statement[]): Statement[] {
  return now.flatMap((statement) => {
    const isWrapper = /^(try\0finally(\0:)?|try\0:\0finally\0:|)$/.test(headOf(statement)) && is(statement, 'control');
    const [body, cleanUp] = blocksOf(statement);
    if (!isWrapper || !body || old.some((each) => headOf(each) === headOf(statement))) return statement;
    // A `return` in a `finally` would swallow the failure.
    return cleanUp?.items.some((each) => marksWithin(each, 'jump').length > 0)
      ? statement
      : [...body.items, ...(cleanUp?.items ?? [])];
  });
}

/** Whether Go's `for i := 0; i < n; i++` became `for i := range n`, or `for range n`, and goes round as often. */
export function countsAlike(old: Statement, now: Statement): boolean {
  const wordsOf = (statement: Statement) => headOf(statement).replaceAll('\0', ' ');
  const [, counter, limit] = /^for (\w+) := 0 \1 < (\w+) \1 \+\+$/.exec(wordsOf(old)) ?? [];
  if (!counter) return false;
  const body = blocksOf(old).flatMap(({ items }) => items);
  const changed = body.flatMap((each) => marksWithin(each, 'writes', 'mutates')).map(nameOf);
  if (changed.some((name) => name === counter || name === limit)) return false;
  return (
    wordsOf(now) === `for ${counter} := range ${limit}` ||
    (wordsOf(now) === `for range ${limit}` && !variablesOf(blocksOf(old)).includes(counter))
  );
}

/** The old statements, with a variable that only the next one read put in its place there, if it is gone now. */
export function withInlinedVariables(old: Statement[], isGone: (name: string) => boolean): Statement[] {
  const statements: Statement[] = [];
  for (const statement of old) {
    const previous = statements.at(-1);
    const binding = previous && bindingOf(previous);
    const at = statement.parts.findIndex((part) => isToken(part) && part.isVariable && part.text === binding?.name);
    // In a lambda the value would be worked out later, perhaps where a failure is expected.
    const isLazy = statement.parts.some((part) => isToken(part) && /^(->|=>|lambda)$/.test(part.text));
    const isInlined = binding && at >= 0 && !isLazy && isGone(binding.name) && standsAlone(statement.parts, at);
    if (isInlined) statements.pop();
    statements.push(
      isInlined ? { ...statement, parts: statement.parts.toSpliced(at, 1, ...binding.value) } : statement,
    );
  }
  return statements;
}

/** A class's members, with its unchanged methods back in their old order. */
export function inOldOrder(old: Statement[], now: Statement[]): Statement[] {
  const places = new Map(old.map((member, at) => [codeOf(member.parts), at]));
  const placeOf = (member: Statement) => places.get(codeOf(member.parts)) ?? -1;
  const isOldMethod = (member: Statement) => is(member, 'definition') && placeOf(member) >= 0;
  const sorted = now.filter(isOldMethod).sort((a, b) => placeOf(a) - placeOf(b));
  return now.map((member) => (isOldMethod(member) ? (sorted.shift() as Statement) : member));
}

/** Whether a value can be written in place of the variable at `at` with no brackets around it. */
export function standsAlone(parts: Part[], at: number): boolean {
  const textAt = (index: number) => (parts[index] as Token | undefined)?.text ?? '';
  return /^([(,]|return|:?=)$/.test(textAt(at - 1)) && /^[),;]?$/.test(textAt(at + 1));
}

export const depthAfter = (part: Part, depth: number): number =>
  isToken(part) ? depth + Number(/^([([{]|‹,?)$/.test(part.text)) - Number(/^[)\]}›]$/.test(part.text)) : depth;

export function splitAtCommas(parts: Part[]): Part[][] {
  const pieces: Part[][] = [[]];
  let depth = 0;
  for (const part of parts) {
    depth = depthAfter(part, depth);
    if (depth === 0 && isToken(part) && part.text === ',') pieces.push([]);
    else pieces.at(-1)?.push(part);
  }
  return pieces.filter((piece) => piece.length > 0);
}

const headOf = ({ parts }: Statement) => codeOf(parts.filter(isToken));

export const timesMentioned = ({ parts }: Statement, name: string): number =>
  variablesOf(parts).filter((each) => each === name).length;

/** Gives the variable a new value without reading the old one. */
export const overwrites = (statement: Statement, name: string): boolean => {
  const at = statement.parts.findIndex((part) => isToken(part) && /^:?=$/.test(part.text));
  const targets = statement.parts.slice(0, Math.max(at, 0));
  const arePlain = targets.every((part) => isToken(part) && (part.isVariable || /^(‹,?|›|,|let)$/.test(part.text)));
  return arePlain && variablesOf(targets).includes(name) && timesMentioned(statement, name) === 1;
};

/** Does nothing but log, or skip the test, perhaps under a condition. Taking it out weakens nothing. */
export function isDispensable(statement: Statement): boolean {
  if (is(statement, 'log') || statement.parts.every((part) => isToken(part) && part.unskipped === '')) return true;
  const inner = blocksOf(statement).flatMap(({ items }) => items);
  return (
    is(statement, 'control') &&
    marksWithin(statement, 'skip.call', 'skip.conditional').length > 0 &&
    inner.every((each) => is(each, 'skip', 'skip.conditional', 'skip.call', 'jump'))
  );
}

/** The same assertion twice in a row. */
export const repeats = (statement: Statement, previous: Statement | undefined): boolean =>
  !!previous && is(statement, 'assertion') && codeOf(statement.parts) === codeOf(previous.parts);

/** The old statements, with each `if` around nothing but checks opened up where the new statements no longer have it. */
export function withoutDroppedConditions(old: Statement[], now: Statement[]): Statement[] {
  return old.flatMap((statement) => {
    const [block, ...others] = blocksOf(statement);
    if (!block || others.length > 0 || !/^if\b/.test(statement.excerpt) || has(statement, 'assertion', 'declares'))
      return statement;
    const onlyChecks = block.items.length > 0 && block.items.every((each) => is(each, 'assertion') || isTest(each));
    return onlyChecks && !now.some((each) => headOf(each) === headOf(statement)) ? block.items : statement;
  });
}
