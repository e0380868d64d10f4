import { textOf } from '../disk.ts';
import { roleOf } from '../scope/conventions.ts';
import { languageOf } from '../syntax/languages.ts';
import { contentOf, outline, type Unit } from '../syntax/outline.ts';
import { withSourceFile } from '../syntax/parser.ts';
import type { Change, Comparison, Project, Version, Weakening } from '../types.ts';
import { isConftest, onlyAddsFixtures } from './conftest.ts';
import { compareData, contentKey } from './data.ts';
import { compareDefinition } from './definitions.ts';
import { dropQualifiers } from './qualifiers.ts';
import { withSharedTests } from './sharing.ts';
import { confirmedRenames, suspectedRenames } from './source-renames.ts';
import { compareTests } from './tests.ts';
import type { TestFile } from './types.ts';

/**
 * Tells which changes weaken the checks, and which tests are new.
 * `reformatted` are the test files that differ in comments, imports and layout alone.
 */
export async function compare(
  changes: Change[],
  project: Project,
): Promise<Comparison & { reformatted: string[]; dependsOnSource: boolean }> {
  const weakenings: Weakening[] = [];
  const testFiles: TestFile[] = [];
  const conftests = new Map<Change, TestFile>();
  const reformatted: string[] = [];
  const moved = movedFiles(changes);
  for (const change of changes.filter((each) => !moved.has(each))) {
    const [aspect] = change.aspects;
    const file =
      aspect === 'tests' || (aspect === 'whole' && isConftest(change.path)) ? await outlined(change) : undefined;
    if (file && aspect === 'whole') conftests.set(change, file);
    else if (file && isReformatted(file)) reformatted.push(change.path);
    else if (file) testFiles.push(withSharedTests(file));
    else if (aspect === 'tests' || aspect === 'fixture') weakenings.push(...compareData(change));
    else weakenings.push(...(await compareDefinition(change)));
  }
  const unchanged = {
    ...project,
    unchangedPython: [...project.unchangedPython, ...reformatted.filter((path) => path.endsWith('.py'))],
  };
  for (const [change, file] of conftests) {
    if (await onlyAddsFixtures(file, unchanged, [...testFiles, ...conftests.values()])) continue;
    weakenings.push(...(await compareDefinition(change)));
  }
  for (const file of testFiles) dropQualifiers(file);
  let tests = compareTests(testFiles, new Map());
  const suspects = tests.weakenings.length > 0 ? suspectedRenames(testFiles) : [];
  const renames = await confirmedRenames(project, suspects);
  if (renames.size > 0) tests = compareTests(testFiles, renames);
  return {
    ...tests,
    weakenings: [...weakenings, ...tests.weakenings],
    reformatted,
    dependsOnSource: suspects.length > 0,
  };
}

/** Both halves of each move that kept the bytes and the way that runners see the file. */
function movedFiles(changes: Change[]): Set<Change> {
  const keyOf = ({ path, aspects: [aspect] }: Change, content: string) => {
    // Go reads build constraints from names, so its files are always looked into.
    const mayMove =
      aspect === 'fixture' || (aspect === 'tests' && !path.endsWith('.go')) || path.endsWith('/conftest.py');
    return mayMove ? `${aspect} ${roleOf(path)} ${languageOf(path)} ${content}` : undefined;
  };
  const gone = new Map<string, Change[]>();
  for (const change of changes) {
    const key = !change.after && keyOf(change, contentKey(change.before));
    if (key && !gone.get(key)?.push(change)) gone.set(key, [change]);
  }
  const halves = new Set<Change>();
  for (const change of gone.size > 0 ? changes : []) {
    if (change.before || !change.after) continue;
    const take = (content: string) => gone.get(keyOf(change, content) ?? '')?.pop();
    const source = take(contentKey(change.after)) ?? take(change.after.id);
    if (source) halves.add(source).add(change);
  }
  return halves;
}

/** Undefined when a version is too large, too deeply nested or too broken to read as code. */
async function outlined({ path, before, after }: Change): Promise<TestFile | undefined> {
  if (!languageOf(path) || [before, after].some((version) => version && !version.bytes)) return undefined;
  const read = (version?: Version) => version?.bytes && withSourceFile(path, textOf(version.bytes), outline);
  try {
    return { path, before: await read(before), after: await read(after) };
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

function isReformatted({ before, after }: TestFile): boolean {
  const summary = (units?: Unit[]) =>
    JSON.stringify(
      units
        ?.filter(({ kind, skips }) => kind !== 'import' || skips.length > 0)
        .map((unit) => [unit.kind === 'test' ? unit.name : unit.kind, unit.scope, contentOf(unit)]),
    );
  return summary(before) === summary(after);
}
