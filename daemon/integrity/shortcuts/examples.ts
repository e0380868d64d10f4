import { lineOf } from '../syntax/parser.ts';
import { type Code, contains } from './code.ts';
import type { Value } from './types.ts';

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
const ASSERTS =
  /^([aA]ssert|expect|refute|must_|[sS]hould|to(Be|Match|Contain|Have|Throw)|is\w+To$|(Error|Fatal|Log)f?$|eql?$)|[eE]qual|^same$/;

export const mentions = ({ text }: Examples, name: string): boolean =>
  text.includes(name) && new RegExp(`\\b${name.replace(/\W/g, '')}\\b`).test(text);

export function literalsOfTests(code: Code): Literal[] {
  const imports = code.nodes('import');
  return code.literals.flatMap(({ node, value }) => {
    const range = { startIndex: node.startIndex, endIndex: node.endIndex };
    const call = code.calls.findLast((each) => contains(each, range));
    const isAmongTests = !!call && TITLED.test(call.name);
    if ((isAmongTests && node.startIndex <= call.startIndex + 1) || imports.some((each) => contains(each, range)))
      return [];
    const follows = code.file.text.slice(Math.max(0, node.startIndex - 4), node.startIndex);
    const isExpected = (!!call && ASSERTS.test(call.name)) || /[=!]= ?$/.test(follows);
    return { value, line: lineOf(node), isExpected, callee: isExpected || isAmongTests ? undefined : call?.name };
  });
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
