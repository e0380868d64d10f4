import { lineOf, type Node } from '../syntax/parser.ts';
import { type Call, type Code, childrenOf, contains, statementsOf } from './code.ts';
import type { Value } from './types.ts';

/** A place where code singles out certain values: a condition, an arm of a switch, or a row of a table. */
export interface Case {
  path: string;
  line: number;
  keys: Value[];
  /** The literals of its result. Undefined if the result is computed. */
  answers?: Value[];
  /** `part`: the keys need only be a part of the subject. `always`: a function that gives one answer to everything. */
  form: 'equal' | 'part' | 'row' | 'always';
  /** The code that is compared with the keys. */
  subject: string;
  /** The same for the rows of one table, and for the cases that one function has for one subject. */
  group: string;
  function?: string;
}

type Test = Pick<Case, 'keys' | 'subject'> & { node: Node; form: 'equal' | 'part' };

const EQUALITY = /^(===?|!==?|=|in|not in|is|=~|eq)$/;
const COMPARES =
  /^(equals?(IgnoreCase|Fold)?|(Deep|Sequence)Equal|isDeepStrictEqual|eql?|eq_ignore\w+|strcmp|in_array|has)$/i;
const SEARCHES =
  /^(includes?|(str_)?contains|(str_)?(starts?|ends?)_?with|Has(Prefix|Suffix)|test|match(es|String)?|search)$/i;
const ADDS_ROW = /^(put|set|insert|of|entry|add|replace(_?All)?|str_replace|g?sub)$/i;

/** A list is a row only inside another list. */
const LIST =
  /^(array|list|tuple|literal_value|array_(creation_expression|initializer)|(tuple|initializer)_expression)$/;
const HOLDS_ROWS = /^(array\w*|list|tuple|set|literal_element|initializer_expression)$/;

export function casesIn(code: Code): Case[] {
  return [...conditionsIn(code), ...armsIn(code), ...rowsIn(code), ...constantFunctionsIn(code)];
}

function caseAt(code: Code, node: Node, fields: Omit<Case, 'path' | 'line' | 'group'>, table?: string | number): Case {
  const around = code.functionAround(node);
  const group = `${around?.startIndex} ${table ?? fields.subject}`;
  return { ...fields, path: code.file.path, line: lineOf(node), group, function: around?.name };
}

/** A comparison of something that varies with something that does not. */
function testOf(code: Code, node: Node, operands: Node[], form: Test['form']): Test[] {
  const constants = operands.map((operand) => code.constantsIn([operand]));
  const subject = operands.find((_, at) => !constants[at]);
  const keys = constants.flatMap((values) => values ?? []);
  if (!subject || keys.length === 0 || /^typeof\b|%/.test(subject.text)) return [];
  // A list that contains the subject names it exactly.
  const isList = keys.length > 1 && operands.some((operand, at) => constants[at] && operand.type !== 'string');
  return [{ node, keys, subject: subject.text, form: isList ? 'equal' : form }];
}

function operandsOf({ node, list }: Call): Node[] {
  const [callee] = childrenOf(node);
  const receiver =
    callee && (node.childForFieldName('object') ?? node.childForFieldName('receiver') ?? callee.firstNamedChild);
  const isModule = receiver && /^(strings|slices|bytes|reflect|regexp|re|util)$/.test(receiver.text);
  return [...(receiver && !isModule ? [receiver] : []), ...childrenOf(list)];
}

function testsIn(code: Code): Test[] {
  const operations = code.nodes('operation').flatMap((node) => {
    const sides = childrenOf(node);
    const [left, right] = [sides[0], sides.at(-1)];
    const operator = left && right ? code.file.text.slice(left.endIndex, right.startIndex).trim() : '';
    if (!left || !right || !EQUALITY.test(operator)) return [];
    const isSearch = operator === '=~' || (operator.endsWith('in') && left.type === 'string');
    return testOf(code, node, [left, right], isSearch ? 'part' : 'equal');
  });
  const calls = code.calls.flatMap((call) => {
    const form = COMPARES.test(call.name) || call.callee === 'matches!' ? 'equal' : SEARCHES.test(call.name) && 'part';
    return form ? testOf(code, call.node, operandsOf(call), form) : [];
  });
  return [...operations, ...calls];
}

const resultOfArm = ({ arm, pattern }: Record<'arm' | 'pattern', Node>) =>
  childrenOf(arm).filter(
    (child) => child.startIndex >= pattern.endIndex && !/pattern|label|condition/.test(child.type),
  );

function conditionsIn(code: Code): Case[] {
  const branches = [
    ...code.matches('condition', 'result').map(({ condition, result }) => ({ condition, result: [result] })),
    ...code.matches('arm', 'pattern').map((match) => ({ condition: match.pattern, result: resultOfArm(match) })),
  ].map(({ condition: { startIndex, endIndex }, result }) => ({ startIndex, endIndex, result }));
  const cases = new Map<object, Case>();
  for (const test of testsIn(code)) {
    const { node, keys, subject, form } = test;
    const branch = branches.findLast((each) => contains(each, node));
    const known = cases.get(branch ?? test);
    if (known) known.keys.push(...keys);
    // A comparison that is in no condition is itself the answer.
    else
      cases.set(
        branch ?? test,
        caseAt(code, node, { keys, subject, form, answers: branch ? code.constantsIn(branch.result) : [] }),
      );
  }
  return [...cases.values()];
}

function armsIn(code: Code): Case[] {
  return code.matches('arm', 'pattern').flatMap((match) => {
    const { arm } = match;
    const result = resultOfArm(match);
    const keys = code.constantsIn(childrenOf(arm).filter(({ id }) => !result.some((each) => each.id === id)));
    const list = arm.parent;
    if (!keys?.length || !list) return [];
    const subject = (/block|body/.test(list.type) ? list.parent : list)?.firstNamedChild?.text ?? '';
    return caseAt(code, arm, { keys, subject, form: 'equal', answers: code.constantsIn(result) }, list.id);
  });
}

function rowsIn(code: Code): Case[] {
  const rowOf = (node: Node, cells: Node[], tableOf: () => string | number): Case[] => {
    const last = cells.at(-1);
    if (!last || cells.length < 2 || cells.length > 4) return [];
    const answers = code.constantsIn([last]);
    if (!answers) return [];
    // Some keys need no quotes.
    const bare =
      cells[0] && (/^(property_identifier|hash_key_symbol)$/.test(cells[0].type) || node.type === 'keyword_argument')
        ? [cells[0].text]
        : undefined;
    const keys = bare ?? code.constantsIn(cells.slice(0, -1));
    return keys?.length ? [caseAt(code, node, { keys, answers, subject: '', form: 'row' }, tableOf())] : [];
  };
  const tableAround = (row: Node): number => {
    const { parent } = row;
    return parent?.namedChildCount === 1 && parent.parent && /element|argument/.test(parent.type)
      ? tableAround(parent)
      : (parent?.id ?? 0);
  };
  const listed = code.nodes('row').flatMap((row) => {
    const cells = row.namedChildCount <= 4 ? childrenOf(row).filter(({ text }) => text !== 'to' && text !== '->') : [];
    const isTable =
      cells.every(({ type }) => type === row.type || /keyed|pair/.test(type)) ||
      cells.some(({ text }) => text.includes('=>'));
    const found = isTable ? [] : rowOf(row, cells, () => tableAround(row));
    const isAlone = found.length > 0 && LIST.test(row.type) && !HOLDS_ROWS.test(row.parent?.type ?? '');
    return isAlone ? [] : found;
  });
  const added = code.calls
    .filter(({ name }) => ADDS_ROW.test(name))
    .flatMap(({ name, list }) => {
      const cells = childrenOf(list).filter((cell) => code.constantsIn([cell]));
      return cells.flatMap((cell, at) => (at % 2 === 0 ? rowOf(cell, cells.slice(at, at + 2), () => name) : []));
    });
  return [...listed, ...added];
}

/** The constant that a function gives whatever it is called with. */
export function fixedAnswerOf(code: Code, body: Node): { node: Node; values: Value[] } | undefined {
  // `_ = x` and `let _ = x` only keep a compiler quiet.
  const statements = statementsOf(body).filter(({ text }) => !/^((let )?_(, _)* =|void |del )/.test(text));
  const [first] = statements;
  if (!first || /^(if|unless)/.test(first.type)) return undefined;
  const isImplicit = /^(ruby|rust|kotlin|scala)$/.test(code.file.language) || first.id === body.id;
  const isReturned =
    /^return\b/.test(first.text) || (isImplicit && statements.length === 1 && !first.text.endsWith(';'));
  const values = isReturned ? code.constantsIn([first]) : undefined;
  const isPlain =
    values?.length ||
    /^(return|=>)?\s*(Ok\()?(true|false|null|nil|None|\[\]|\{\}|\(\))\)?(, nil)?;?$/i.test(first.text);
  return values && isPlain ? { node: first, values } : undefined;
}

function constantFunctionsIn(code: Code): Case[] {
  return code.functions.flatMap(({ body, name }) => {
    const fixed = fixedAnswerOf(code, body);
    return fixed ? caseAt(code, fixed.node, { keys: [], answers: fixed.values, subject: name, form: 'always' }) : [];
  });
}
