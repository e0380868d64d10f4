import { declaredBy, isTest, type Unit } from '../syntax/outline.ts';
import { blocksOf, has, is, marksWithin, type Statement, tokensOf } from '../syntax/statement.ts';
import { calleeOf, namesIn } from './names.ts';

// Code that runs around tests can arrange a pass with a single call, such as `beLenient()`.

const TEARDOWN = /^((test|t)\.)?after|tear_?down|clean_?up|^Dispose$/i;
const UNDOES = /close|stop|destroy|dispose|restore|reset|clear|clean|remove|delete|unlink|^rm|shutdown|unmount/i;
/** Calls that put mocks back as they were, or hand over to the base class. */
const ROUTINE =
  /^(vi|jest|sinon|mock|nock|td) ((clear|reset|restore|unstub|clean)\w*|useRealTimers)$|(^| )mockClear$|^(super|parent|base)\b/;
/** At the top of a file these declare tests or members, or start the runner. */
const DECLARES = /test|spec|case|suite|should|behav|^(attr_\w+|private|protected|public|run|main)$/i;

/** What the work added to the file, beside the code in question. */
export interface NewCode {
  declares(name: string): boolean;
  /** Whether a new test calls it. */
  calls(name: string): boolean;
}

export const isTeardown = ({ kind, name, statement }: Unit): boolean =>
  kind === 'hook' && (TEARDOWN.test(name) || statement.marks.some(({ excerpt }) => /^@After|TearDown$/.test(excerpt)));

/** After a test, a call may tidy up, or put back what a new test changes. That test could do as much itself. */
export function tidiesUp(step: Statement, newCode: NewCode): boolean {
  const callee = calleeOf(step);
  const name = callee.at(-1) ?? '';
  return !has(step, 'writes') && (ROUTINE.test(callee.join(' ')) || UNDOES.test(name) || newCode.calls(name));
}

/** A call in a new hook, or among the tests, that may change what existing tests run against. */
export function arrangingCall(added: Unit, newCode: NewCode): Statement | undefined {
  const { statement, kind } = added;
  const assigned = marksWithin(statement, 'declares', 'writes').map(({ parts }) => tokensOf(parts).at(-1)?.text);
  const isNew = (name: string) => assigned.includes(name) || newCode.declares(name);
  const isHarmless = (call: Statement) => {
    const callee = calleeOf(call);
    if (callee.slice(0, -1).some(isNew) || ROUTINE.test(callee.join(' '))) return true;
    if (kind === 'hook') return isTeardown(added) && tidiesUp(call, newCode);
    // Only Ruby calls a method with no brackets.
    const onlyReads = added.language !== 'ruby' && !namesIn(call).words.has('(');
    return onlyReads || blocksOf(call).length > 0 || DECLARES.test(callee.at(-1) ?? '');
  };
  return stepsOf(statement, kind === 'hook')
    .filter(isCall)
    .find((call) => !isHarmless(call));
}

function stepsOf(statement: Statement, isHook = false): Statement[] {
  const blocks = blocksOf(statement);
  if (isHook && blocks.length === 0 && is(statement, 'hook')) {
    // The hook was given a function by its name.
    const open = statement.parts.findIndex((part) => 'text' in part && part.text === '(');
    return open < 0 ? [] : [{ ...statement, parts: statement.parts.slice(open + 1), marks: [] }];
  }
  if (!isHook && !is(statement, 'control')) return [statement];
  return blocks.flatMap(({ items }) => items.flatMap((item) => stepsOf(item)));
}

const isCall = (step: Statement): boolean =>
  !is(step, 'assertion', 'log', 'import', 'harmless', 'definition', 'writes') &&
  !isTest(step) &&
  declaredBy(step).length === 0 &&
  calleeOf(step).length > 0;
