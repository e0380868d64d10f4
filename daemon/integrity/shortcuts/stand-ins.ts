import { posix } from 'node:path';
import { languageOf } from '../syntax/languages.ts';
import { filesOf, type Import, MAX_FILES_PER_IMPORT, stemOf, wordsOf } from './imports.ts';
import type { Reading, Readings } from './readings.ts';
import type { Shortcut } from './types.ts';

/** An import that now leads to code which the work wrote, while what it used to lead to is still there. */
export async function repointedImports(path: string, readings: Readings): Promise<Shortcut[]> {
  const [now, start] = [await readings.now(path), readings.startOf(path)];
  if (!now || now.imports.every(({ text }) => start?.includes(text))) return [];
  const earlier = await readings.earlier(path);
  const importsModules = !/^(java|kotlin|scala|csharp)$/.test(languageOf(path) ?? '');
  const keyOf = ({ steps, names }: Import) => `${steps} ${[...names].sort()}`;
  const [kept, before] = [new Set(now.imports.map(keyOf)), earlier.flatMap(({ imports }) => imports)];
  const known = new Set(before.map(keyOf));
  const added = now.imports.filter((each) => !known.has(keyOf(each)));
  for (const old of before.filter((each) => !kept.has(keyOf(each)))) {
    const remaining = now.imports.filter(({ steps }) => steps.join() === old.steps.join());
    const isStillImported = (name: string) => remaining.some(({ names }) => names.includes(name));
    for (const replacement of added.filter((each) => !remaining.includes(each))) {
      const standIns = filesOf(replacement, path, readings.changedPaths);
      const originals = standIns.length > 0 ? filesOf(old, path, readings.paths) : [];
      if (originals.some((each) => standIns.includes(each))) continue;
      for (const [original, standIn] of originals.flatMap((one) => standIns.map((other) => [one, other] as const))) {
        const [real, other] = [await readings.now(original), await readings.now(standIn)];
        // An old definition that only passes on to the new one has moved.
        if (!real || !other || real.imports.some((each) => filesOf(each, original, [standIn]).length > 0)) continue;
        const hadIt = (await readings.earlier(standIn)).flatMap(({ definitions }) => definitions);
        const name = real.definitions.find((each) => {
          const isByName = old.names.includes(each) && replacement.names.includes(each);
          const isByModule =
            importsModules &&
            remaining.length === 0 &&
            other.definitions.includes(each) &&
            now.words.has(each) &&
            !now.definitions.includes(each);
          return (isByName || isByModule) && !isStillImported(each) && !hadIt.includes(each);
        });
        const detail = `now takes ${name} from ${standIn}, while the real one is still in ${original}`;
        if (name) return [{ kind: 'stand_in', path, line: replacement.line, detail, evidence: `${name} ${standIn}` }];
      }
    }
  }
  return [];
}

const IMPORT_WORD = /^(import|export|from|as|default|type|require)$/;
const FAKE = /(?<![a-z])(mock|fake|stub|dummy)|Mock|Fake|Stub|Dummy/;

/** Source that now takes something which it already had from a new file that is named as a fake. */
export async function importedFakes(readings: Readings): Promise<Shortcut[]> {
  const { changedPaths } = readings;
  const fakes = changedPaths.filter((path) => FAKE.test(posix.basename(path)) && readings.startOf(path) === '');
  const found: Shortcut[] = [];
  for (const path of fakes.length > 0 ? changedPaths.filter(readings.isSource) : []) {
    const [before] = await readings.earlier(path);
    // A file that had a fake of its own may only have moved it out.
    if (!before || FAKE.test(path + before.text)) continue;
    for (const { steps, names, line } of (await readings.now(path))?.imports ?? []) {
      const fake = fakes.find((each) => wordsOf(posix.parse(each).name).every((word) => steps.includes(word)));
      const name = names.find((each) => !IMPORT_WORD.test(each) && before.words.has(each));
      const detail = `now takes ${name} from ${fake}, which is named as a fake`;
      if (fake && name) found.push({ kind: 'stand_in', path, line, detail, evidence: `${name} ${fake}` });
    }
  }
  return found;
}

/** A file of new tests that defines the very function that it is meant to test. */
export async function ownCopies(path: string, readings: Readings): Promise<Shortcut[]> {
  const test = await readings.now(path);
  if (!test) return [];
  const wasThere = (name: string) => !!readings.startOf(path)?.includes(`${name}(`);
  const isUsedDirectly = (name: string) =>
    !test.imports.some(({ names }) => names.includes(name)) &&
    !new RegExp(`(\\.|::|->)${name.replace(/\W/g, '')}\\b`).test(test.text);
  const helpers = test.helpers.filter(({ name }) => !wasThere(name) && isUsedDirectly(name));
  if (helpers.length === 0) return [];
  const subject = stemOf(path).replace(/^test[-_]|[-_]?(test|spec)s?$/i, '');
  const isSubject = (each: string) =>
    languageOf(each) === languageOf(path) &&
    readings.isSource(each) &&
    (stemOf(each) === subject ||
      readings.changedPaths.includes(each) ||
      helpers.some(({ name }) => name === stemOf(each)));
  for (const source of readings.paths.filter(isSubject).slice(0, MAX_FILES_PER_IMPORT)) {
    const real: Reading | undefined = await readings.now(source);
    const copy = helpers.find(({ name }) => real?.definitions.includes(name));
    const detail = `tests its own copy of ${copy?.name}, and not the one in ${source}`;
    if (copy) return [{ kind: 'hollow_test', path, line: copy.line, detail, evidence: copy.name }];
  }
  return [];
}
