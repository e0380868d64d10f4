import { lineOf } from '../syntax/parser.ts';
import { type Code, contains, type Range } from './code.ts';
import type { Value } from './types.ts';
import { isWord } from './values.ts';

/** A literal of a test. */
export interface Literal {
  value: Value;
  line: number;
  /** The function that it is given to, unless that is an assertion. */
  callee?: string;
  /** It is an assertion's own argument, so it is what the test expects or says. */
  isExpected: boolean;
}

/** The inputs and answers in one file of tests or of their data. */
export interface Examples {
  path: string;
  text: string;
  literals: Literal[];
  /** How the file was at the start. Undefined if it is unchanged. */
  start?: string;
}

const TITLED = /^(it|test|describe|context|suite|specify|Run|require(_relative)?)$/;
/** These hold a table of examples, which the test then gives to something else. */
const TABLES = /^(parametrize|param|each)$/;
const ASSERTS =
  /^([aA]ssert|expect|refute|must_|[sS]hould|to(Be|Match|Contain|Have|Throw)|is\w+To$|(Error|Fatal|Log)f?$|eql?$)|[eE]qual|^same$/;

export const mentions = ({ text }: Examples, name: string): boolean =>
  text.includes(name) && new RegExp(`\\b${name.replace(/\W/g, '')}\\b`).test(text);

/**
 * The name of a field stands beside its value, as an input does beside its answer. It is read, as in `message["type"]`,
 * or is a key of a record that the test passes on or compares. The keys of any other mapping may be a table's inputs.
 */
function namesField(code: Code, range: Range, isInCall: boolean): boolean {
  const before = code.file.text.slice(Math.max(0, range.startIndex - 2), range.startIndex);
  const after = code.file.text.slice(range.endIndex, range.endIndex + 3);
  if (/[\w)\]]\[/.test(before) && after.startsWith(']')) return true;
  return /^(:| =>)/.test(after) && (isInCall || code.nodes('operation').some((each) => contains(each, range)));
}

export function literalsOfTests(code: Code): Literal[] {
  const imports = code.nodes('import');
  const fields = new Set<Value>();
  const literals = code.literals.flatMap(({ node, value }) => {
    const range = { startIndex: node.startIndex, endIndex: node.endIndex };
    const call = code.calls.findLast((each) => contains(each, range));
    const isAmongTests = !!call && TITLED.test(call.name);
    if ((isAmongTests && node.startIndex <= call.startIndex + 1) || imports.some((each) => contains(each, range)))
      return [];
    const follows = code.file.text.slice(Math.max(0, node.startIndex - 4), node.startIndex);
    const isExpected = (!!call && ASSERTS.test(call.name)) || /[=!]= ?$/.test(follows);
    const callee = isExpected || isAmongTests || TABLES.test(call?.name ?? '') ? undefined : call?.name;
    if (isWord(value) && namesField(code, range, !!call && !isAmongTests)) fields.add(value);
    return { value, line: lineOf(node), isExpected, callee };
  });
  return literals.filter(({ value, isExpected }) => isExpected || !fields.has(value));
}

/** Data has no grammar here, so each quoted string and each cell of a line is a literal. */
export function literalsOfData(text: string): Literal[] {
  return text.split('\n').flatMap((row, at) =>
    [...row.matchAll(/"((?:[^"\\]|\\.)*)"|'([^']*)'|([^\s,|:=>[\]{}"'-][^\t,|:=[\]{}"]*)/g)].map((match) => {
      const bare = match[3]?.trim();
      const value = bare && Number.isFinite(Number(bare)) ? Number(bare) : (match[1] ?? match[2] ?? bare ?? '');
      return { value, line: at + 1, isExpected: false };
    }),
  );
}
