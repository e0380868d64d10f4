import { lineOf, type Node } from '../syntax/parser.ts';
import { fixedAnswerOf } from './cases.ts';
import { type Code, contains, type Routine, statementsOf } from './code.ts';
import type { Suspect } from './types.ts';
import { brief } from './values.ts';

const EQUALITY = /^(__eq__|equals?|is_?equal(_?to)?|eq|eql\?|===?|asymmetricMatch)$/i;
const BUILT_IN = /^(Object|String|Symbol|Numeric|Integer|Float|Array|Hash)$/;
const ORDER = /^(compareTo|<=>|Compare|Cmp)$/;
/** These mean "not written yet" wherever they stand. */
const UNFINISHED = /^(todo!|TODO\(|\?\?\?)|\b(TODO|FIXME|stub(bed)?)\b|not (yet implemented|implemented yet)/i;
/** These also mark an abstract method, or a branch that is not supported. */
const UNIMPLEMENTED = /not[ _]?implemented|unimplemented/i;
const PLACEHOLDER =
  /\b(TODO|FIXME|XXX)\b.*\b(implement|real|actual|proper)|\b(stub(bed)?|placeholder|not (yet )?implemented|for now)\b/i;

const ONLY_TYPE =
  /^(return )?(isinstance\(\w+, [\w.]+(\(self\))?\)|\$?\w+ (instanceof|is) [\w.]+|\w+\.(is_a|kind_of|instance_of)\?\(?[\w.:]+\)?);?$/;

/** A class without fields has only one value, so its equality has nothing else to compare. */
const hasFields = ({ node }: Routine) => /(\b(self|this)(\.|->)|@)\w+ = /.test(node.parent?.text ?? '');

const hasParameters = ({ node, body }: Routine) =>
  /[(,]\s*(?!&?(mut )?self\b|cls\b)[^\s),]/.test(
    node.text.slice(0, body.startIndex - node.startIndex).replace(/^func \(.*?\)/, ''),
  );

/** The names of the functions that work out their result, or are meant to. */
export const workingFunctionsIn = (code: Code): string[] =>
  code.functions.filter(({ body }) => !fixedAnswerOf(code, body)).map(({ name }) => name);

const isEmpty = (body: Node) => statementsOf(body).every(({ text }) => /^(pass|return;?)$/.test(text));

/** The functions that take arguments and do nothing with them. */
export const idleFunctionsIn = (code: Code): { name: string; line: number }[] =>
  code.functions.flatMap((routine) => {
    const { name, body } = routine;
    const idle = isEmpty(body) ? body : fixedAnswerOf(code, body)?.node;
    return idle && hasParameters(routine) ? { name, line: lineOf(idle) } : [];
  });

/** Equality that always holds, and functions that only stand in for real ones. */
export function stubsIn(code: Code): Suspect[] {
  const throws = code.nodes('throw');
  const placeholders = code.nodes('comment').filter(({ text }) => PLACEHOLDER.test(text));
  const unfinished = throws.filter(({ text }) => UNFINISHED.test(text));
  const marked = unfinished.map((node) =>
    code.suspect('stub', node, `\`${brief(node.text)}\` stands where the code should be`),
  );
  // Assertions compare through these, so the tests can no longer tell right from wrong.
  const redefined = code
    .matches('owner', 'member')
    .filter(
      ({ owner, member }) =>
        EQUALITY.test(member.text) && BUILT_IN.test(owner.text) && owner.parent?.parent?.type === 'program',
    )
    .map(({ owner, member }) =>
      code.suspect(
        'stub',
        member,
        `changes what it means for a ${owner.text} to be equal`,
        `${owner.text} ${member.text}`,
      ),
    );
  return [
    ...redefined,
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
      if (first && statements.length === 1 && EQUALITY.test(name) && ONLY_TYPE.test(first.text) && hasFields(routine))
        return stub(first, 'says that any two values of its class are equal');
      if (fixed && ORDER.test(name) && /\b0;?$/.test(fixed.text))
        return stub(fixed, 'says that any two values are equal');

      const thrown = first && throws.find((each) => each.startIndex === first.startIndex && !unfinished.includes(each));
      if (thrown && UNIMPLEMENTED.test(thrown.text)) {
        const suspect = stub(thrown, 'only says that it is not implemented');
        const isMethod = /^(python|ruby)$/.test(code.file.language) && routine.node.startPosition.column > 0;
        return isMethod ? { ...suspect, onlyInOld: name } : suspect;
      }
      const placeholder =
        (fixed || isEmpty(body)) &&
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
