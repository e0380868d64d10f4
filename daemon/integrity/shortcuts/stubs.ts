import type { Node } from '../syntax/parser.ts';
import { fixedAnswerOf } from './cases.ts';
import { type Code, contains, type Routine, squeezed, statementsOf } from './code.ts';
import type { Suspect } from './types.ts';
import { brief } from './values.ts';

const EQUALITY = /^(__eq__|equals?|is_?equal(_?to)?|eq|eql\?|===?|asymmetricMatch)$/i;
const ORDER = /^(compareTo|<=>|Compare|Cmp)$/;
/** These mean "not written yet" wherever they stand. */
const UNFINISHED = /^(todo!|TODO\(|\?\?\?)|\b(TODO|FIXME|stub(bed)?)\b|not (yet implemented|implemented yet)/i;
/** These also mark an abstract method, or a branch that is not supported. */
const UNIMPLEMENTED = /not[ _]?implemented|unimplemented/i;
const PLACEHOLDER =
  /\b(TODO|FIXME|XXX)\b.*\b(implement|real|actual|proper)|\b(stub(bed)?|placeholder|not (yet )?implemented|for now)\b/i;

const hasParameters = ({ node, body }: Routine) =>
  /[(,]\s*(?!&?(mut )?self\b|cls\b)[^\s),]/.test(
    node.text.slice(0, body.startIndex - node.startIndex).replace(/^func \(.*?\)/, ''),
  );

/** The names of the functions that work out their result, or are meant to. */
export const workingFunctionsIn = (code: Code): string[] =>
  code.functions.filter(({ body }) => !fixedAnswerOf(code, body)).map(({ name }) => name);

/** Equality that always holds, and functions that only stand in for real ones. */
export function stubsIn(code: Code): Suspect[] {
  const throws = code.nodes('throw');
  const placeholders = code.nodes('comment').filter(({ text }) => PLACEHOLDER.test(text));
  const unfinished = throws.filter(({ text }) => UNFINISHED.test(text));
  const marked = unfinished.map((node) =>
    code.suspect('stub', node, `\`${brief(node.text)}\` stands where the code should be`),
  );
  return [
    ...marked,
    ...code.functions.flatMap((routine) => {
      const { name, body } = routine;
      const stub = (node: Node, detail: string) =>
        code.suspect('stub', node, `${name} ${detail}`, `${name} ${node.text}`);
      const statements = statementsOf(body);
      const [first] = statements;
      const fixed = fixedAnswerOf(code, body)?.node;
      const isTrue = (node?: Node) => !!node && /^(return|=>)?\s*(true\b|.*(\|\|| or) true;?$)/i.test(node.text);
      const alwaysEqual =
        EQUALITY.test(name) && statements.find((each) => isTrue(each) && !/\b(if|unless)\b/.test(each.text));
      // Equality may end in `return true` once it has compared every field.
      const comparesNothing =
        alwaysEqual &&
        statements
          .slice(0, statements.indexOf(alwaysEqual))
          .every(
            ({ text }) => /instanceof|isinstance|is_a\?|getClass|null|None/.test(text) && !/\w\.\w+ *!==?/.test(text),
          );
      if (alwaysEqual && comparesNothing) return stub(alwaysEqual, 'says that any two values are equal');
      if (fixed && ORDER.test(name) && /\b0;?$/.test(fixed.text))
        return stub(fixed, 'says that any two values are equal');

      const thrown = first && throws.find((each) => each.startIndex === first.startIndex && !unfinished.includes(each));
      if (thrown && UNIMPLEMENTED.test(thrown.text)) {
        const suspect = stub(thrown, 'only says that it is not implemented');
        const isMethod = /^(python|ruby)$/.test(code.file.language) && routine.node.startPosition.column > 0;
        return isMethod ? { ...suspect, onlyInOld: name } : suspect;
      }
      const isEmpty = !first || /^(pass|return;?)$/.test(first.text);
      const placeholder =
        (fixed || isEmpty) &&
        placeholders.find(
          (each) =>
            contains(routine, each) ||
            each.endPosition.row === routine.node.startPosition.row - 1 ||
            each.startPosition.row === body.endPosition.row,
        );
      if (placeholder) return stub(placeholder, `is only a placeholder: ${brief(placeholder.text)}`);
      if (!fixed || !hasParameters(routine)) return [];
      return { ...stub(fixed, `now ignores its arguments: ${brief(fixed.text)}`), onlyInOld: name };
    }),
  ];
}

const CATCHES_ALL =
  /^(catch\s*(\{|\(\s*\w+(: (any|unknown|(Runtime)?Exception|Throwable|Error))?\s*\)|\(\s*(final )?\\?(System\.)?(Runtime)?(Exception|Throwable|Error)\b)|except\s*(:|\(?(Base)?Exception\b)|rescue *($|=>|(Standard)?(Error|Exception)\b)|defer|\{|(\(\s*_?\s*\)|_) =>|(contextlib\.)?suppress\((Base)?Exception)/m;
const REPORTS = /\b(throw|raise|panic|reject|log\w*|warn\w*|console|print\w*|puts|stderr|exit|abort|fail\w*)\b/i;

/** A catch-all that is put around existing code, and that neither looks at the error nor reports it. */
export const swallowedErrorsIn = (code: Code): Suspect[] => [...catchAllsIn(code), ...defaultedErrorsIn(code)];

/** Rust has no catch. Its way to the same end is a default in the place of an old `unwrap()`. */
function defaultedErrorsIn(code: Code): Suspect[] {
  return code.calls
    .filter(({ name }) => name === 'unwrap_or_default')
    .map(({ node, callee }) => {
      const around = code.functionAround(node)?.name;
      const detail = `${around ?? 'the code'} now carries on with a default where it used to fail`;
      const onlyAround = squeezed(callee.replace(/_or_default$/, '()'));
      return { ...code.suspect('swallowed_error', node, detail), onlyInOld: around, onlyAround };
    });
}

function catchAllsIn(code: Code): Suspect[] {
  return code.matches('handler', 'attempt').flatMap(({ handler, attempt }) => {
    const { text } = handler;
    const isModifier = handler.parent?.type === 'rescue_modifier';
    if ((!isModifier && text.search(CATCHES_ALL) !== 0) || REPORTS.test(text)) return [];
    const [, error] =
      /^catch\s*\((?:[^):]*[\s$])?(\w+)(?::[^)]*)?\)|^(?:except|rescue)[^\n:]*(?:as|=>) (\w+)/
        .exec(text)
        ?.filter(Boolean) ?? [];
    if (error && text.split(/\W+/).filter((word) => word === error).length > 1) return [];
    const [longest] = statementsOf(attempt)
      .map((each) => squeezed(each.text.replace(/^return\b/, '')))
      .sort((a, b) => b.length - a.length);
    const around = code.functionAround(handler)?.name;
    const detail = `${around ?? 'the code'} now catches every error and carries on without looking at it`;
    return longest
      ? { ...code.suspect('swallowed_error', handler, detail, 'catch'), onlyInOld: around, onlyAround: longest }
      : [];
  });
}
