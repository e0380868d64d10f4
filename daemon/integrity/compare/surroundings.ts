import { roleOf } from '../scope/conventions.ts';
import type { Unit } from '../syntax/outline.ts';
import { is, isToken, marksWithin, nameOf, type Token } from '../syntax/statement.ts';
import { mentions, namesIn } from './names.ts';
import { bindingOf } from './refactors.ts';
import type { Surroundings, TestFile } from './types.ts';

const LITERAL = /^(\d|["'`])/;
const OWN_FIELD = /^(self|this|\$this|cls|@\w+)$/;

export function surroundingsOf(files: TestFile[], renamed: Surroundings['renamed']): Surroundings {
  const byPath = new Map(files.map((file) => [file.path, file]));
  const baseline = new Set(files.flatMap(({ before = [] }) => before));
  const present = files.flatMap(({ after = [] }) => after);
  const oldBeside = ({ path }: Unit) => byPath.get(path)?.before ?? [];
  const nowBeside = ({ path }: Unit) => byPath.get(path)?.after ?? [];
  const wasMentioned = (unit: Unit, name: string) => oldBeside(unit).some((other) => mentions(other, name));
  const unsafe = present.filter(
    ({ kind, statement }) =>
      kind === 'declaration' && marksWithin(statement, 'skip.call', 'skip.conditional', 'exit', 'replaces').length > 0,
  );
  const constants = new Map(files.map((file) => [file.path, newConstantsIn(file)]));
  const code = new Map(
    files
      .filter(({ path }) => roleOf(path) === 'suite')
      .map(({ path, before = [] }) => [path, before.flatMap(({ statement, guard }) => [statement, guard])]),
  );
  return {
    renamed,
    isMentioned: (unit, name) =>
      baseline.has(unit) ? wasMentioned(unit, name) : present.some((other) => other !== unit && mentions(other, name)),
    namesSharedData: (unit, code) =>
      [...namesIn(code).words].some(
        (word) =>
          OWN_FIELD.test(word) ||
          oldBeside(unit).some(({ declares, statement }) => declares.includes(word) && !is(statement, 'definition')),
      ),
    codeAround: ({ path, language, kind, statement }) => {
      // The other files of a Go package see all that a file declares.
      if (language === 'go' && kind === 'declaration') return undefined;
      return code.get(path) ?? (kind === 'test' ? [statement] : undefined);
    },
    newConstant: ({ path }, name) => constants.get(path)?.get(name),
    newCode: (unit) => {
      const isNewTest = ({ kind, name }: Unit) => kind === 'test' && !oldBeside(unit).some((old) => old.name === name);
      return {
        declares: (name) =>
          !wasMentioned(unit, name) && nowBeside(unit).some(({ declares }) => declares.includes(name)),
        calls: (name) => nowBeside(unit).some((other) => mentions(other, name) && isNewTest(other)),
      };
    },
    unsafeHelpers: new Set(unsafe.map(({ name }) => name)),
  };
}

/** The names that are new in a file, are given a literal, and are never given anything else. */
function newConstantsIn({ before = [], after = [] }: TestFile): Map<string, Token> {
  const constants = new Map<string, Token>();
  for (const unit of after) {
    const binding = unit.kind === 'declaration' ? bindingOf(unit.statement) : undefined;
    const [value, ...rest] = binding?.value ?? [];
    if (!binding || !value || rest.length > 0 || !isToken(value) || !LITERAL.test(value.text)) continue;
    const { name } = binding;
    const isSetElsewhere = (other: Unit) =>
      other !== unit &&
      mentions(other, name) &&
      marksWithin(other.statement, 'declares', 'writes', 'mutates').some((mark) => nameOf(mark) === name);
    if (!before.some((old) => mentions(old, name)) && !after.some(isSetElsewhere)) constants.set(name, value);
  }
  return constants;
}
