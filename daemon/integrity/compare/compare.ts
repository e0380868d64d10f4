import { Pace } from '../../../shared/pace.ts';
import { digest } from '../digest.ts';
import { textOf } from '../disk.ts';
import { languageOf, roleOf } from '../scope/conventions.ts';
import type { Aspect, Change, Version, Weakening } from '../types.ts';
import { facetsOf, WHOLE } from './facets.ts';
import { outline } from './outline.ts';
import type { TestFile } from './pairing.ts';
import { compareTests } from './tests.ts';

/**
 * Pairs of contents that differ in layout only,
 * so that a project-wide reformat is parsed once and not at each Stop.
 */
const equivalent = new Set<string>();
const MAX_REMEMBERED = 20_000;

const contentKey = (version?: Version) => (version?.bytes ? digest(version.bytes) : (version?.id ?? 'absent'));

/** Tells which changes weaken the checks, and which files are new tests. */
export async function compare(changes: Change[]): Promise<{ weakenings: Weakening[]; added: string[] }> {
  const pace = new Pace();
  const weakenings: Weakening[] = [];
  const testFiles: TestFile[] = [];
  const data: Change[] = [];
  const renamed = renames(changes);
  for (const change of changes) {
    if (pace.due()) await pace.rest();
    if (renamed.has(change)) continue;
    if (change.aspects[0] === 'fixture') data.push(change);
    else if (change.aspects[0] !== 'tests') weakenings.push(...(await compareDefinition(change, pace)));
    else {
      const key = `${change.path} ${contentKey(change.before)} ${contentKey(change.after)}`;
      if (equivalent.has(key)) continue;
      const file = await outlined(change, pace);
      if (!file) data.push(change);
      else if (!isEquivalent(file)) testFiles.push(file);
      else if (equivalent.add(key).size > MAX_REMEMBERED) equivalent.clear();
    }
  }
  for (const change of data) {
    weakenings.push(...(await compareData(change, pace)));
    if (pace.due()) await pace.rest();
  }
  const tests = await compareTests(testFiles, pace);
  return { weakenings: [...weakenings, ...tests.weakenings], added: tests.added };
}

/** Both halves of each move that kept the bytes and the way that runners see the file. */
function renames(changes: Change[]): Set<Change> {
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

/** Undefined when a version is too large or too deeply nested to read as code. */
async function outlined({ path, before, after }: Change, pace: Pace): Promise<TestFile | undefined> {
  const language = languageOf(path);
  if (!language || [before, after].some((version) => version && !version.bytes)) return undefined;
  const read = (version?: Version) => version?.bytes && outline(language, path, textOf(version.bytes), pace);
  try {
    return { path, before: await read(before), after: await read(after) };
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

function isEquivalent({ before, after }: TestFile): boolean {
  const summary = (units: TestFile['before']) =>
    JSON.stringify(
      units
        ?.filter((unit) => unit.kind !== 'import' || unit.unskipped)
        .map(({ shape, scope, skips, conditionalSkips }) => [shape, scope, skips, conditionalSkips]),
    );
  return summary(before) === summary(after);
}

async function facetMap(
  path: string,
  version: Version | undefined,
  aspects: Aspect[],
  pace: Pace,
): Promise<Map<string, string>> {
  const facets = new Map<string, string>();
  if (!version) return facets;
  if (!version.bytes) return facets.set(WHOLE, version.id);
  const text = textOf(version.bytes);
  for (const aspect of aspects) {
    // What cannot be read as its format counts whole.
    const found = await facetsOf(path, text, aspect, pace).catch(() => [[WHOLE, text] as const]);
    for (const [name, content] of found) facets.set(name, `${facets.get(name) ?? ''}${content}\n`);
  }
  return facets;
}

async function compareDefinition({ path, aspects, before, after }: Change, pace: Pace): Promise<Weakening[]> {
  const old = await facetMap(path, before, aspects, pace);
  const now = await facetMap(path, after, aspects, pace);
  return [...new Set([...old.keys(), ...now.keys()])]
    .filter((name) => old.get(name) !== now.get(name) && (old.has(name) || !name.startsWith('.PHONY')))
    .map((name) => ({
      path,
      kind: before ? 'definition_changed' : 'definition_added',
      detail: `${name} was ${!old.has(name) ? 'added' : now.has(name) ? 'changed' : 'removed'}`,
      evidence: digest(`${name}\0${now.get(name)}`),
    }));
}

/** Test data must stay as it is, though a snapshot file may gain entries for new tests. */
async function compareData({ path, before, after }: Change, pace: Pace): Promise<Weakening[]> {
  if (!before) return [];
  if (!after) return [{ path, kind: 'test_deleted', detail: 'this test data was removed', evidence: '' }];
  const entriesOf = async (version: Version): Promise<string[]> => {
    const text = version.bytes && textOf(version.bytes);
    if (text === undefined || /[\0\ufffd]/.test(text)) return [contentKey(version)];
    if (path.endsWith('.json')) return [...(await facetMap(path, version, ['whole'], pace)).values()];
    if (!/\.(snap|snapshot|ambr)$/.test(path)) return [text];
    return text
      .split(/^(?=exports\[|# name: )/m)
      .map((entry) => entry.trim())
      .filter((entry) => !/^(\/\/|# serializer).*$/.test(entry));
  };
  const old = await entriesOf(before);
  const now = await entriesOf(after);
  // Of two snapshots with one name, the later one counts.
  const nameOf = (entry: string) => entry.split(/\] = |\n/, 1)[0];
  const byName = new Map(now.map((entry) => [nameOf(entry), entry]));
  return old
    .filter((entry) => byName.get(nameOf(entry)) !== entry)
    .map((entry) => ({
      path,
      kind: 'test_changed',
      detail: 'what tests read or expect was changed',
      evidence: digest(byName.get(nameOf(entry)) ?? (old.length > 1 ? entry : now.join())),
    }));
}
