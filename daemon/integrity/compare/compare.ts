import { joined } from '../joined.ts';
import { roleOf } from '../scope/conventions.ts';
import { languageOf } from '../syntax/languages.ts';
import type { Change, Comparison, Judgement, Project, Weakening } from '../types.ts';
import { isConftest, onlyAddsFixtures } from './conftest.ts';
import { compareData, contentKey } from './data.ts';
import { compareDefinition } from './definitions.ts';
import { Pairing } from './pairing.ts';
import { SeparateFiles } from './separate-files.ts';
import { confirmedRenames, suspectedRenames } from './source-renames.ts';
import { outlined, testFileOf } from './test-file.ts';
import { compareTests } from './tests.ts';
import type { TestFile } from './types.ts';

/** Fewer files fit in memory together, and then none is read twice. */
const MANY_FILES = 100;

/**
 * Tells which changes weaken the checks, and which tests are new.
 * `reformatted` are the test files that differ in comments, imports and layout alone, and `judged` those that were judged
 * by themselves. Neither needs reading again while it stays as it is.
 */
export async function compare(
  changes: Change[],
  project: Project,
  isLarge = changes.length >= MANY_FILES,
): Promise<Comparison & { reformatted: string[]; judged: Map<string, Judgement>; dependsOnSource: boolean }> {
  const weakenings: Weakening[] = [];
  const together = new Map<Change, TestFile>();
  const separate = new SeparateFiles(project.judged);
  const conftests = new Map<Change, TestFile>();
  const reformatted: string[] = [];
  const moved = movedFiles(changes);
  // A new fixture is judged by what the Python tests ask for.
  const hasConftest = changes.some(({ path }) => isConftest(path));

  async function addTests(change: Change, maySeparate: boolean) {
    if (maySeparate && separate.recall(change)) return;
    const file = await testFileOf(change);
    if (!file) weakenings.push(...compareData(change));
    else if (file === 'reformatted') reformatted.push(change.path);
    else if (!(maySeparate && separate.judge(change, file))) together.set(change, file);
  }

  for (const change of changes.filter((each) => !moved.has(each))) {
    const {
      path,
      aspects: [aspect],
    } = change;
    const conftest = aspect === 'whole' && isConftest(path) && (await outlined(change));
    if (conftest) conftests.set(change, conftest);
    else if (aspect === 'tests') await addTests(change, isLarge && !(hasConftest && path.endsWith('.py')));
    else if (aspect === 'fixture') weakenings.push(...compareData(change));
    else weakenings.push(...(await compareDefinition(change)));
  }
  for (const change of separate.takeRelated([...together.values()])) await addTests(change, false);
  const testFiles = changes.flatMap((change) => together.get(change) ?? []);
  const unchanged = {
    ...project,
    unchangedPython: [...project.unchangedPython, ...reformatted.filter((path) => path.endsWith('.py'))],
  };
  for (const [change, file] of conftests) {
    if (await onlyAddsFixtures(file, unchanged, [...testFiles, ...conftests.values()])) continue;
    weakenings.push(...(await compareDefinition(change)));
  }
  let tests = compareTests(testFiles, new Pairing(testFiles));
  const suspects = tests.weakenings.length > 0 ? suspectedRenames(testFiles) : [];
  const renames = await confirmedRenames(project, suspects);
  if (renames.size > 0) tests = compareTests(testFiles, new Pairing(testFiles, renames));
  const judged = separate.judgements;
  const all = joined([{ weakenings }, tests, ...judged.values()]);
  return { ...all, reformatted, judged, dependsOnSource: suspects.length > 0 };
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
