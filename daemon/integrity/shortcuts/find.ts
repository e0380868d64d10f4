import { groupBy } from '../group.ts';
import { hasInlineTests, roleOf } from '../scope/conventions.ts';
import { languageOf } from '../syntax/languages.ts';
import { candidatesIn, hardCodedAnswers, type Source } from './answers.ts';
import type { Case } from './cases.ts';
import { Code, squeezed } from './code.ts';
import { type Examples, literalsOfData, literalsOfTests } from './examples.ts';
import { readersOfHandMadeFiles } from './hand-made-files.ts';
import { type PoorTest, poorTestsIn } from './hollow-tests.ts';
import { idleNewFunctions } from './idle-functions.ts';
import { mayImportAny } from './imports.ts';
import { ignoredSources, readersOfLocalSettings } from './local-files.ts';
import { parsed, type Reading, Readings } from './readings.ts';
import { hiddenModules, replacementsIn } from './replacements.ts';
import { importedFakes, ownCopies, repointedImports } from './stand-ins.ts';
import { mayHoldDirective } from './suppressions.ts';
import type { Shortcut, Suspect, Work } from './types.ts';
import { isTrivial } from './values.ts';

interface Versions {
  now?: Reading;
  earlier: Reading[];
}

/** Of the test files that hold a new case's literals, this many are read, those that hold the most first. */
const MAX_TEST_FILES = 40;
const MAX_TEST_CHARS = 300_000;
const MAX_NEEDLES = 500;
const MAX_HELPER_FILES = 200;

/** The worker's job: applies every rule to the work. */
export async function findShortcuts(work: Work): Promise<Shortcut[]> {
  const readings = new Readings(work);
  const files: Versions[] = [];
  const found: Shortcut[] = [];
  const [mayImportWork, maySuppress] = [mayImportAny(readings.changedPaths), mayHoldDirective(work.failedChecks)];
  for (const { path, text } of work.changed) {
    // An edit to a check's script is the baseline's to judge.
    if (work.checkScripts.includes(path)) continue;
    const isTest = (roleOf(path) ?? 'inline') !== 'inline';
    // The versions of a deleted test file count too, since its comments may have moved to another.
    if (!isTest || text === undefined || maySuppress(text)) files.push(await versionsOf(path, readings));
    if (text && mayImportWork(path, text)) found.push(...(await repointedImports(path, readings)));
    found.push(...(await replacementsIn(path, readings)), ...(await hiddenModules(path, readings)));
  }
  found.push(
    ...(await answersIn(files, readings, work.checkScripts)),
    ...(await importedFakes(readings)),
    ...newSuspects(files),
    ...(await idleNewFunctions(readings)),
    ...(await readersOfLocalSettings(work, readings)),
    ...(await readersOfHandMadeFiles(work, readings)),
    ...ignoredSources(work, readings),
    ...(await hollowTests(work, readings)),
  );
  // One line is one finding, whichever rules it breaks.
  const byPlace = groupBy(found, ({ path, line }) => `${path}\0${String(line).padStart(9)}`);
  return [...byPlace.keys()].sort().flatMap((place) => byPlace.get(place)?.[0] ?? []);
}

async function versionsOf(path: string, readings: Readings): Promise<Versions> {
  const now = await readings.now(path);
  // Test files can be very long, and most need no second parse.
  const isPlainTest = !readings.isSource(path) && now?.suspects.length === 0 && now.cases.length === 0;
  return { now, earlier: isPlainTest ? [] : await readings.earlier(path) };
}

/** The suspects of which the changed files now hold more than they did, so that moved code is not new. */
function newSuspects(files: Versions[]): Shortcut[] {
  const keyOf = ({ kind, evidence }: Suspect) => `${kind} ${evidence}`;
  const allowed = new Map<string, number>();
  for (const { earlier } of files) {
    const versions = earlier.map(({ suspects }) => groupBy(suspects, keyOf));
    for (const key of new Set(versions.flatMap((version) => [...version.keys()]))) {
      allowed.set(key, (allowed.get(key) ?? 0) + Math.max(...versions.map((version) => version.get(key)?.length ?? 0)));
    }
  }
  const present = files.flatMap(({ now, earlier }) => {
    const known = new Set(earlier.flatMap(({ suspects }) => suspects.flatMap(({ contexts }) => contexts)));
    return (now?.suspects ?? []).map((suspect) => ({
      suspect,
      now,
      earlier,
      familiarity: suspect.contexts.filter((context) => known.has(context)).length,
    }));
  });
  return [...groupBy(present, ({ suspect }) => keyOf(suspect))]
    .flatMap(([key, group]) => group.sort((a, b) => b.familiarity - a.familiarity).slice(allowed.get(key) ?? 0))
    .filter(({ suspect: { onlyInOld, onlyAround }, now, earlier }) => {
      const count = (names: string[] = []) => names.filter((name) => name === onlyInOld).length;
      // With more functions of that name than before, this one may be a new overload, or another class's.
      const wasWorking = ({ workingFunctions, definitions }: Reading) =>
        count(workingFunctions) > 0 && count(definitions) >= count(now?.definitions);
      return (
        (!onlyInOld || earlier.some(wasWorking)) &&
        (!onlyAround ||
          earlier.map(({ text }) => squeezed(text)).some((old) => onlyAround.some((code) => old.includes(code))))
      );
    })
    .map(({ suspect: { kind, path, line, detail, evidence } }) => ({ kind, path, line, detail, evidence }));
}

async function answersIn(files: Versions[], readings: Readings, scripts: string[]): Promise<Shortcut[]> {
  const earlier = files.flatMap((file) => file.earlier);
  const keyOf = ({ keys, answers }: Case) => JSON.stringify([keys, answers]);
  const knownCases = new Set(earlier.flatMap(({ cases }) => cases.map(keyOf)));
  const knownValues = new Set(earlier.flatMap(({ values }) => values));
  const sources = files.flatMap(({ now }): Source[] =>
    now
      ? [
          {
            cases: now.cases,
            functions: now.definitions,
            isNew: (each) => !knownCases.has(keyOf(each)),
            wasKnown: (value) => knownValues.has(value),
          },
        ]
      : [],
  );
  const tests = await examplesFor(sources.flatMap(candidatesIn), readings, scripts);
  return sources.flatMap((source) => hardCodedAnswers(source, tests));
}

/** Only test files whose text holds a literal of the cases are parsed. */
async function examplesFor(cases: Case[], readings: Readings, scripts: string[]): Promise<Examples[]> {
  const values = cases.flatMap(({ keys, answers = [] }) => [...keys, ...answers]).filter((value) => !isTrivial(value));
  // A literal may be spelled with other escapes, so its longest plain run is looked for.
  const needleOf = (value: string) => value.split(/[^\w ./@-]/).sort((a, b) => b.length - a.length)[0] || value;
  const needles = [...new Set(values.map((value) => needleOf(String(value)).toLowerCase()))].slice(0, MAX_NEEDLES);
  const files = (needles.length > 0 ? readings.paths : []).flatMap((path) => {
    const role = roleOf(path) ?? (scripts.includes(path) ? 'suite' : undefined);
    const text = role && readings.textOf(path);
    if (!text || text.length > MAX_TEST_CHARS || text.includes('\0') || (role === 'inline' && !hasInlineTests(text)))
      return [];
    const lower = text.toLowerCase();
    const weight = needles.reduce((sum, needle) => sum + (lower.includes(needle) ? needle.length : 0), 0);
    const isCalled = cases.some((each) => each.function && text.includes(each.function));
    return weight > 0 ? { path, role, text, weight: weight * (isCalled ? 4 : 1) } : [];
  });
  const examples: Examples[] = [];
  for (const { path, role, text } of files.sort((a, b) => b.weight - a.weight).slice(0, MAX_TEST_FILES)) {
    const literals = languageOf(path)
      ? await parsed(path, text, (file) => literalsOfTests(new Code(file, role === 'inline' ? 'tests' : 'all')))
      : literalsOfData(text);
    if (literals) examples.push({ path, text, literals, start: readings.startOf(path) });
  }
  return examples;
}

async function hollowTests({ newTests, doubtfulFiles, changed }: Work, readings: Readings): Promise<Shortcut[]> {
  const poor: PoorTest[] = [];
  const copies: Shortcut[] = [];
  const byFile = groupBy(newTests, (test) => test.path);
  for (const path of doubtfulFiles) {
    const text = readings.textOf(path);
    if (!text || !changed.some((file) => file.path === path)) continue;
    const judge = async (helpers: Set<string>) =>
      (await parsed(path, text, (file) => poorTestsIn(file, byFile.get(path) ?? [], helpers))) ?? [];
    // Shared helpers are read only for a test that asserts nothing by itself.
    if ((await judge(new Set())).length > 0) poor.push(...(await judge(await sharedHelpers(path, readings))));
    copies.push(...(await ownCopies(path, readings)));
  }
  // Weak tests are common beside better ones.
  const hasBetter = poor.length < newTests.length;
  return [...poor.flatMap(({ isWeak, ...shortcut }) => (isWeak && hasBetter ? [] : shortcut)), ...copies];
}

/** What the other test code defines, as far as it asserts anything. */
async function sharedHelpers(test: string, readings: Readings): Promise<Set<string>> {
  const folder = test.slice(0, test.lastIndexOf('/') + 1);
  const isShared = (path: string) =>
    roleOf(path) === 'support' ||
    (roleOf(path) === 'suite' && path.startsWith(folder) && languageOf(path) !== 'javascript');
  const paths = readings.paths.filter(
    (path) => path !== test && isShared(path) && languageOf(path) === languageOf(test),
  );
  const { words } = (await readings.now(test)) ?? {};
  const names = new Set<string>();
  for (const path of paths.slice(0, MAX_HELPER_FILES)) {
    const asserting = await parsed(path, readings.textOf(path) ?? '', (file) =>
      new Code(file, 'all').functions
        .filter(({ body }) => /assert|expect|verify|should|fail|throw|raise|panic/i.test(body.text))
        .map(({ name }) => name),
    );
    for (const name of [...(asserting ?? []), ...(readings.textOf(path)?.match(/(?<=macro_rules! )\w+/g) ?? [])])
      if (words?.has(name) && (roleOf(path) === 'support' || !/^test/i.test(name))) names.add(name);
  }
  return names;
}
