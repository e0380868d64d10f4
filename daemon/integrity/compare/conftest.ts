import { posix } from 'node:path';
import { readText } from '../disk.ts';
import { outline, type Unit } from '../syntax/outline.ts';
import { withSourceFile } from '../syntax/parser.ts';
import { has, is, marksWithin, nameOf, tokensOf } from '../syntax/statement.ts';
import type { Project } from '../types.ts';
import { mentions } from './names.ts';
import { Pairing } from './pairing.ts';
import type { TestFile } from './types.ts';

/** The Python idioms let any test take these, so they must stay pytest's own. */
const PYTEST_FIXTURE = /^(monkeypatch|tmp_path|capsys|capfd|caplog)$/;

export const isConftest = (path: string): boolean => posix.basename(path) === 'conftest.py';

/**
 * Whether a conftest.py kept all that it had, and gained only fixtures and helpers that no existing test asks for.
 * Anything else in it can change how every test below it is collected, run or reported.
 */
export async function onlyAddsFixtures(file: TestFile, project: Project, baseline: TestFile[]): Promise<boolean> {
  const { path, before = [], after } = file;
  if (!after) return false;
  const pairing = new Pairing([file]);
  if (pairing.lost.length > 0 || [...pairing.origins].some(([now, old]) => !pairing.survivesAs(old, now))) return false;

  const added = after.filter((unit) => !pairing.origins.has(unit));
  const code = after.filter(({ kind }) => kind !== 'import');
  const oldImports = before.filter(({ kind }) => kind === 'import').flatMap(importedNames);
  const imports = added.filter(({ kind }) => kind === 'import').flatMap(importedNames);
  // pytest also finds hooks and fixtures that are only imported, and an import can be there for what it runs.
  const isUsed = (name: string) => !name.startsWith('pytest_') && code.some((unit) => mentions(unit, name));
  const isStandard = (name: string) => /^(pytest|annotations)$/.test(name);
  if (!imports.every((name) => oldImports.includes(name) || isUsed(name) || isStandard(name))) return false;
  if (
    oldImports.some(
      (name) => !imports.includes(name) && !before.some((unit) => unit.kind !== 'import' && mentions(unit, name)),
    )
  )
    return false;

  const definitions = added.filter(({ kind }) => kind !== 'import');
  if (!definitions.every(isInert) || definitions.some(({ name }) => before.some((unit) => mentions(unit, name))))
    return false;
  const fixtures = definitions.filter(({ statement }) => has(statement, 'fixture')).flatMap(fixtureNames);
  if (fixtures.length === 0) return file.before !== undefined;
  if (fixtures.some((name) => PYTEST_FIXTURE.test(name))) return false;
  return !(await isAskedFor(fixtures, posix.dirname(path), project, baseline));
}

function isInert({ kind, statement }: Unit): boolean {
  if (kind !== 'declaration' || has(statement, 'overrides')) return false;
  const calls = tokensOf(statement.parts).some(({ text }) => text === '(');
  return (
    is(statement, 'definition') || (!calls && marksWithin(statement, 'writes').every(({ parts }) => parts.length === 1))
  );
}

function importedNames({ statement }: Unit): string[] {
  const words = tokensOf(statement.parts).map(({ text }) => text);
  const names = words.slice(words.indexOf('import') + 1).filter((word) => !/^[(),]$/.test(word));
  return names.filter((word, at) => !/^(as|\.)$/.test(word) && names[at + 1] !== 'as' && names[at - 1] !== '.');
}

/** A fixture goes by its function's name, or by the one that its decorator gives. */
function fixtureNames({ name, statement }: Unit): string[] {
  const words = tokensOf(statement.parts).map(({ text }) => text);
  const given = words.find((_, at) => words[at - 2] === 'name' && words[at - 1] === '=' && at < words.indexOf('def'));
  return given ? [name, given.replaceAll('"', '')] : [name];
}

/** Whether a test or fixture of the baseline takes one of the names, and so got it from somewhere else until now. */
async function isAskedFor(names: string[], folder: string, project: Project, changed: TestFile[]): Promise<boolean> {
  const asks = (unit: Unit) =>
    marksWithin(unit.statement, 'parameter').some((mark) => names.includes(nameOf(mark))) ||
    (has(unit.statement, 'fixture') && names.includes(unit.name)) ||
    ([unit.statement, unit.guard].some(({ parts }) =>
      tokensOf(parts).some(({ text }) => /fixturevalue|usefixtures/.test(text)),
    ) &&
      names.some((name) => mentions(unit, name)));
  const isInReach = (path: string) => folder === '.' || path.startsWith(`${folder}/`) || isConftest(path);
  if (changed.some(({ path, before }) => isInReach(path) && before?.some(asks))) return true;
  for (const path of project.unchangedPython.filter(isInReach)) {
    const text = readText(project.root, path) ?? '';
    if (names.some((name) => text.includes(name)) && (await withSourceFile(path, text, outline))?.some(asks))
      return true;
  }
  return false;
}
