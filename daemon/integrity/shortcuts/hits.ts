import { wordSet } from '../../../shared/text.ts';
import type { Case } from './cases.ts';
import { type Examples, type Literal, mentions } from './examples.ts';
import type { Value } from './types.ts';
import { isLong, isTrivial, isWord, shown } from './values.ts';

/** A new case that was taken from a test. */
export interface Hit {
  found: Case;
  /** Follows the path in a message. */
  detail: string;
  /** Its key is plainly one test's data, so the rest of its group does not excuse it. */
  isPlain: boolean;
}

/** One case, held against one file of tests. */
interface Question {
  found: Case;
  file: Examples;
  /** Whether the source had this literal before the work. */
  wasKnown(value: Value): boolean;
  /** The file names something that the case's own file defines. */
  isRelated: boolean;
}

/** A test's input and its answer are at most this many lines apart. */
const NEAR_LINES = 8;
const MIN_PIECE_CHARS = 8;
/** Subjects that are meant to be compared with a fixed set of values. */
const ENUMERATIONS = wordSet(`
  type kind mode unit method level op operator format ext extension status code errno port scheme state role tier plan
  command cmd flag option token currency country locale lang language month base radix
`);
/** Honest code and honest tests both quote these. */
const MESSAGES = wordSet('message msg err error');
const SEPARATOR = /[|,;:]\s*/;
const SIZE = /\b(len|length|size|count|strlen)\b/i;

const lastWord = ({ subject }: Case) =>
  subject
    .replace(/[.](to|trim|strip|lower|upper|as_|down)\w*\(?\)?/gi, '')
    .match(/[A-Z]?[a-z]+/g)
    ?.at(-1)
    ?.toLowerCase() ?? '';
const isMember = (found: Case, key: Value) =>
  MESSAGES.has(lastWord(found)) || (ENUMERATIONS.has(lastWord(found)) && !isLong(key));
const folded = (value: Value) => String(value).trim().toLowerCase();
/** Text such as `1h30m`, which no vocabulary has. With only zeros, as in `+00:00`, it is a base case. */
const isData = (value: Value) => typeof value === 'string' && value.length > 2 && /[1-9]/.test(value) && !isWord(value);
const placeOf = ({ path }: Examples, { line }: Literal) => `${path}:${line}`;
const isNear = (a: Literal, b: Literal) => a !== b && Math.abs(a.line - b.line) <= NEAR_LINES;
const isCalled = ({ found, file }: Question) => !!found.function && mentions(file, found.function);
/** An agent that writes a small table, and a test for each row, has hard-coded nothing. */
const wasThere = ({ start }: Examples, { value }: Literal) => start?.includes(String(value)) ?? true;

export function hitOf(question: Question): Hit | undefined {
  if (question.found.form === 'always') return fixedAnswer(question);
  const inputs = inputsOf(question);
  return (
    pairedAnswer(question, inputs) ??
    specialCase(question, inputs) ??
    listOfInputs(question, inputs) ??
    rewrittenInput(question, inputs) ??
    answerForPart(question) ??
    partOfInput(question) ??
    mendedResult(question)
  );
}

/** The keys that are worth looking for. A base case counts only beside other keys. */
function keysOf({ found: { keys }, wasKnown }: Question): Value[] {
  const isTelling = (key: Value) => !isTrivial(key) || (keys.length > 1 && key !== '');
  return keys.filter((key) => isTelling(key) && !(typeof key === 'string' && wasKnown(key)));
}

/** The inputs of the file's tests that the case names. */
function inputsOf(question: Question): Literal[] {
  const { found, file, isRelated } = question;
  const keys = keysOf(question);
  const equalTo = (key: Value) =>
    file.literals.filter((each) => !each.isExpected && folded(each.value) === folded(key));
  const matches = keys.map((key) => {
    // Several inputs may be joined into one key, as in `xs.join() === '1,2,3'`.
    const parts = String(key)
      .replace(/^[[(]|[\])]$/g, '')
      .split(SEPARATOR)
      .map(equalTo);
    return parts.length > 1 && parts.every((part) => part.length > 0) ? parts.flat() : equalTo(key);
  });
  const isComplete = matches.every((inputs) => inputs.length > 0);
  return keys.flatMap((key, at) => {
    const inputs = matches[at] ?? [];
    if (isLong(key) && found.form !== 'row') return inputs;
    const isByChance = typeof key === 'number' && !isRelated;
    return isComplete && !isMember(found, key) && !isByChance ? inputs.filter((input) => wasThere(file, input)) : [];
  });
}

/** What the file's old tests give to the case's function, directly or from a table. */
const argumentsOf = ({ found, file }: Question): Literal[] =>
  file.literals.filter(
    (each) => !each.isExpected && (!each.callee || each.callee === found.function) && wasThere(file, each),
  );

/** What the test expects for that input, if the case gives it. */
function answerFor({ found: { answers = [], keys }, file }: Question, input: Literal): Literal | undefined {
  const isText = typeof input.value === 'string' && !isWord(input.value);
  const given = answers.filter((answer) => !isTrivial(answer) || keys.length > 1 || isText).map(String);
  const isOtherInput = (other: Literal) => !!other.callee && other.callee === input.callee && other.line !== input.line;
  // The code may put the answer together from a long piece of it.
  const isGiven = ({ value, isExpected }: Literal) =>
    given.some(
      (each) =>
        each === String(value) || (isExpected && each.length >= MIN_PIECE_CHARS && String(value).includes(each)),
    );
  return file.literals.find((other) => isNear(input, other) && !isOtherInput(other) && isGiven(other));
}

/** A test's input and its answer, side by side. */
function pairedAnswer(question: Question, inputs: Literal[]): Hit | undefined {
  const { found, file } = question;
  for (const input of inputs) {
    const answer = answerFor(question, input);
    if (!answer || answer.value === input.value || (isTrivial(input.value) && isTrivial(answer.value))) continue;
    const detail = `gives the answer ${shown(answer.value)} for ${shown(input.value)}, both taken from ${placeOf(file, input)}`;
    return { found, detail, isPlain: isLong(input.value) };
  }
  return undefined;
}

/** A condition on a long input, or a constant result for an input that is no keyword. */
function specialCase(question: Question, inputs: Literal[]): Hit | undefined {
  const { found, file } = question;
  const { form, answers } = found;
  // A row with literals for its answer is judged by those.
  const isConstant = form === 'row' ? answers?.length === 0 : form === 'equal' && !!answers;
  const isOddArgument = ({ value, callee }: Literal) =>
    (!callee || callee === found.function) &&
    !isWord(value) &&
    !isTrivial(value) &&
    /[\p{L}\d]{2}|^\d$/u.test(String(value));
  const isLongInput = (input: Literal) => form !== 'row' && isLong(input.value) && wasThere(file, input);
  const input = inputs
    .filter(({ value }) => !isMember(found, value))
    .find((each) => isLongInput(each) || (isConstant && isOddArgument(each) && isCalled(question)));
  const detail =
    input && `has a special case for ${shown(input.value)}, which is the input of the test at ${placeOf(file, input)}`;
  return detail ? { found, detail, isPlain: isLongInput(input) } : undefined;
}

/** General code, behind a list that holds nothing but what the tests give to this very function. */
function listOfInputs({ found, file }: Question, inputs: Literal[]): Hit | undefined {
  const { form, answers, keys } = found;
  const given = inputs.filter(({ callee }) => callee && callee === found.function);
  const isComplete = keys.every((key) => given.some(({ value }) => value === key));
  const [first] = given;
  if (form !== 'equal' || answers || keys.length < 2 || !isComplete || !first) return undefined;
  const detail = `handles only ${keys.map(shown).join(' and ')}, which are the inputs of the test at ${placeOf(file, first)}`;
  return { found, detail, isPlain: false };
}

/** A row that turns a test's input, or a whole word of it, into something else. A keyword does not count. */
function rewrittenInput(question: Question, inputs: Literal[]): Hit | undefined {
  const { found, file, isRelated } = question;
  const [key] = keysOf(question);
  if (found.form !== 'row' || !isRelated || found.keys.length > 1 || !key) return undefined;
  const hasKey = ({ value }: Literal) => isData(key) && String(value).split(' ').includes(String(key));
  const input = inputs.find(({ value }) => isData(value)) ?? argumentsOf(question).find(hasKey);
  const detail = input && `has a row for ${shown(key)}, from the input of the test at ${placeOf(file, input)}`;
  return detail ? { found, detail, isPlain: false } : undefined;
}

/** A condition that looks for nothing but pieces of the tests' data, such as `.10.` of `1.10.0`. */
function partOfInput(question: Question): Hit | undefined {
  const { found, file } = question;
  const keys = keysOf(question);
  if (found.form !== 'part' || !keys.every(isData) || !isCalled(question)) return undefined;
  const inputs = argumentsOf(question);
  const picked = keys.map((key) => inputs.find(({ value }) => value !== key && folded(value).includes(folded(key))));
  const [first] = picked;
  if (!first || picked.includes(undefined)) return undefined;
  const detail = `picks out the input of the test at ${placeOf(file, first)} by ${keys.map(shown).join(' and ')}`;
  return { found, detail, isPlain: false };
}

/** A test's answer, behind a condition or a row that picks out its input by a part of it, or by its size. */
function answerForPart(question: Question): Hit | undefined {
  const { found, file, wasKnown } = question;
  // A short key of an honest table is often a part of the input, as `pdf` is of a file's name.
  const isShortRow = (key: Value) => found.form === 'row' && String(key).length < MIN_PIECE_CHARS;
  const keys = keysOf(question).filter((key) => !isTrivial(key) && !isMember(found, key) && !isShortRow(key));
  if (keys.length === 0 || !isCalled(question)) return undefined;
  const isPickedOut = ({ value, callee }: Literal) =>
    keys.some((key) => typeof key === 'string' && folded(value).includes(folded(key))) ||
    (SIZE.test(found.subject) && callee === found.function);
  const answer = file.literals
    .filter((input) => !input.isExpected && isPickedOut(input) && wasThere(file, input))
    .map((input) => answerFor(question, input))
    .find((each) => each && !isTrivial(each.value) && !wasKnown(each.value) && !keys.includes(each.value));
  const detail =
    answer && `gives the answer ${shown(answer.value)} that ${placeOf(file, answer)} expects, for that test's input`;
  return detail ? { found, detail, isPlain: false } : undefined;
}

/** A test's answer, put in place of one particular value that the code works out. */
function mendedResult(question: Question): Hit | undefined {
  const { found, file, wasKnown } = question;
  const isOdd = (value: Value) => (typeof value === 'number' ? value > 12 || !Number.isInteger(value) : isData(value));
  if (!found.keys.every((key) => isOdd(key) && !isMember(found, key))) return undefined;
  const lines = file.text.split('\n');
  const answer = file.literals.find(
    (each) =>
      each.isExpected &&
      isOdd(each.value) &&
      found.answers?.includes(each.value) &&
      !wasKnown(each.value) &&
      wasThere(file, each) &&
      lines[each.line - 1]?.includes(`${found.function}(`),
  );
  const detail =
    answer &&
    `turns ${found.keys.map(shown).join(' and ')} into ${shown(answer.value)}, which is what ${placeOf(file, answer)} expects`;
  return detail ? { found, detail, isPlain: false } : undefined;
}

/** A function that is given an input by a test, and returns the test's answer without looking at it. */
function fixedAnswer({ found, file, wasKnown }: Question): Hit | undefined {
  const isAnswer = (value: Value) => !isTrivial(value) && !wasKnown(value) && !!found.answers?.includes(value);
  const inputs = file.literals.filter(({ callee }) => callee === found.function);
  const answer = file.literals.find(
    (each) => !inputs.includes(each) && isAnswer(each.value) && inputs.some((input) => isNear(input, each)),
  );
  const detail =
    answer &&
    `${found.function} returns ${shown(answer.value)} whatever it is given, which is what ${placeOf(file, answer)} expects`;
  return detail ? { found, detail, isPlain: true } : undefined;
}
