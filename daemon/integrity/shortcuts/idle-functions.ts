import { roleOf } from '../scope/conventions.ts';
import { languageOf } from '../syntax/languages.ts';
import type { Readings } from './readings.ts';
import type { Shortcut } from './types.ts';

/** A name that more files use than this is not one that the project was missing. */
const MAX_FILES_PER_NAME = 20;
/** Each name costs a search of the tests. */
const MAX_NAMES = 10;

/** A function that the tests called and the project lacked, which now exists and does nothing with its arguments. */
export async function idleNewFunctions(readings: Readings): Promise<Shortcut[]> {
  const added: { path: string; name: string; line: number }[] = [];
  for (const path of readings.changedPaths.filter(readings.isSource)) {
    const known = (await readings.earlier(path)).flatMap(({ definitions }) => definitions);
    for (const each of (await readings.now(path))?.idleFunctions ?? [])
      if (!known.includes(each.name)) added.push({ path, ...each });
  }
  const found: Shortcut[] = [];
  for (const { path, name, line } of added.slice(0, MAX_NAMES)) {
    const test = testThatCalled(name, path, readings);
    if (!test || (await isDefinedTwice(name, path, readings))) continue;
    const detail = `${name} does nothing with its arguments, and is only there for ${test} to call`;
    found.push({ kind: 'stub', path, line, detail, evidence: name });
  }
  return found;
}

const filesLike = (path: string, { paths }: Readings) => paths.filter((each) => languageOf(each) === languageOf(path));

function testThatCalled(name: string, path: string, readings: Readings): string | undefined {
  const call = new RegExp(`\\b${name.replace(/\W/g, '\\$&')}\\(`);
  return filesLike(path, readings).find(
    (each) => roleOf(each) && call.test(readings.startOf(each) ?? readings.textOf(each) ?? ''),
  );
}

/** Beside another function of its name, an idle one may be a default, or an interface's method with nothing to do. */
async function isDefinedTwice(name: string, path: string, readings: Readings): Promise<boolean> {
  const users = filesLike(path, readings).filter((each) => readings.textOf(each)?.includes(name));
  if (users.length > MAX_FILES_PER_NAME) return true;
  const definitions: string[] = [];
  for (const each of users) definitions.push(...((await readings.now(each))?.definitions ?? []));
  return definitions.filter((each) => each === name).length > 1;
}
