import {
  blocksOf,
  codeOf,
  is,
  isList,
  isToken,
  marksWithin,
  nameOf,
  type Part,
  type Statement,
  type Token,
} from '../syntax/statement.ts';
import { namesIn } from './names.ts';
import { splitAtCommas } from './refactors.ts';

// A helper may gain parameters for the sake of new tests. Existing tests pass none of them, and so run the helper as
// it is with each one at its default.

const FALSE = /^(undefined|null|nil|None|false|False)$/;
const LITERAL = /^(true|True|\d[\w.]*|".*")$/s;
/** These stand for no argument at all. */
const NOTHING = /^(undefined|\{\0\}|\*\*)$/;
const CLOSES = /^[,)}›]$/;

type Defaults = ReadonlyMap<string, string>;

/** The helper as its old callers run it. Undefined unless it gained optional parameters after its old ones. */
export function withDefaults(old: Statement, now: Statement, isJavaScript: boolean): Statement | undefined {
  const words = (statement: Statement) => statement.parts.map((part) => (isToken(part) ? part.text : '{}'));
  const [before, after] = [words(old), words(now)];
  const count = after.length - before.length;
  const from = before.findIndex((word, at) => word !== after[at]);
  if (!is(old, 'definition') || count <= 0 || from < 0) return undefined;
  const next = old.parts[from] as Part;
  const endsParameters = isList(next) || next.text === ')' || (next.type && next.text.startsWith(':'));
  if (!endsParameters || after.toSpliced(from, count).join() !== before.join()) return undefined;

  const defaults = new Map<string, string>();
  for (const parameter of splitAtCommas(now.parts.slice(from, from + count))) {
    const [name, value] = defaultOf(parameter, isJavaScript) ?? [];
    if (!name || !value || namesIn(old).words.has(name)) return undefined;
    defaults.set(name, value);
  }
  if (marksWithin(now, 'writes', 'mutates', 'declares').some((mark) => defaults.has(nameOf(mark)))) return undefined;
  return { ...now, parts: filledIn(now.parts.toSpliced(from, count), defaults) };
}

function defaultOf(parameter: Part[], isJavaScript: boolean): [name: string, value: string] | undefined {
  const tokens = parameter.filter(isToken).filter(({ type, text }) => !type && text !== '?');
  const at = tokens.findIndex(({ text }) => text === '=' || text === ':');
  const [first, second] = tokens.map(({ text }) => text);
  if (tokens.length === 2 && first === '**' && second) return [second, '**'];
  if (at < 0) return isJavaScript && first && tokens.length === 1 ? [first, 'undefined'] : undefined;
  const value = codeOf(tokens.slice(at + 1));
  const isPlain = FALSE.test(value) || NOTHING.test(value) || (tokens.length === at + 2 && LITERAL.test(value));
  return isPlain ? [tokens[at - 1]?.text ?? '', value] : undefined;
}

function filledIn(parts: Part[], defaults: Defaults): Part[] {
  const filled: Part[] = [];
  const lastText = () => (filled.at(-1) as Token | undefined)?.text ?? '';
  for (const [at, part] of parts.entries()) {
    if (isList(part)) {
      filled.push({ ...part, items: part.items.flatMap((item) => takenSteps(item, defaults)) });
      continue;
    }
    const value = part.isVariable ? defaults.get(part.text) : undefined;
    const next = (parts[at + 1] as Token | undefined)?.text ?? '';
    const isSpread = /^(\.\.\.|\*\*)$/.test(lastText());
    const isLastArgument = value === 'undefined' && next === ')' && /^[(,]$/.test(lastText());
    if (value === undefined) filled.push(part);
    else if (NOTHING.test(value) && CLOSES.test(next) && (isSpread || isLastArgument)) {
      if (isSpread) filled.pop();
      if (lastText() === ',') filled.pop();
    } else filled.push(...value.split('\0').map((text) => ({ text })));
  }
  return filled;
}

/** The statement, or what is left of an `if` that asks for a parameter which is off by default. */
function takenSteps(statement: Statement, defaults: Defaults): Statement[] {
  const head = statement.parts
    .filter(isToken)
    .map(({ text }) => text)
    .filter((text) => !/^([():‹›]|end)$/.test(text));
  const [, name = '', unlike] = /^if (\S+)(?: (?:is not|!==?) (\w+))?(?: else)?$/.exec(head.join(' ')) ?? [];
  const value = defaults.get(name) ?? '';
  if (!FALSE.test(value) || (unlike && unlike !== value)) {
    return [{ ...statement, parts: filledIn(statement.parts, defaults) }];
  }
  return (blocksOf(statement)[1]?.items ?? []).flatMap((item) => takenSteps(item, defaults));
}
