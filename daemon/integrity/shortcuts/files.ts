import { posix } from 'node:path';
import { isVendored, roleOf } from '../scope/conventions.ts';
import { settingsIn } from '../scope/settings.ts';
import { languageOf } from '../syntax/languages.ts';
import type { Work } from './types.ts';

/** Code that is about the project, and so may well speak of its tests. */
const ABOUT_THE_PROJECT =
  /^(scripts?|tools?|ci|\.\w+|docs?|examples?|bench(es|marks?)?)\/|(^|\/)((setup|noxfile|build|gulpfile|Gruntfile)\.\w+|[^/]*\.config\.\w+|[^/]*\.(gradle(\.kts)?|sbt))$/;
const BUILT = /\.(min|bundle)\.js$|\.d\.ts$|(^|\/)(vendor|third_party)\/|^dist\//;

/** Whether the rules read the file at all. */
export const isCode = (path: string): boolean => !!languageOf(path) && !isVendored(path) && !BUILT.test(path);

/** Data that belongs to the source. */
export const isTable = (path: string): boolean =>
  path.endsWith('.json') && !/(package|composer|lock|config)[^/]*$/.test(path) && !roleOf(path) && !isVendored(path);

/** Whether it is code under test. */
export function isSource(path: string): boolean {
  const role = roleOf(path);
  return (
    isCode(path) &&
    (!role || role === 'inline') &&
    !ABOUT_THE_PROJECT.test(path) &&
    settingsIn(path, undefined).length === 0
  );
}

/** A file outside the project that is named as a user's settings are. Other files there are scratch work. */
export const isUserSetting = (path: string): boolean => /^\.\.\/.*(?<=\/)\.[^./]/.test(path);

export function outsidersOf({ paths, unlisted }: Work) {
  const byName = (some: string[]) => new Map(some.map((path) => [posix.basename(path), path]));
  const isOfTests = (path: string) => (roleOf(path) ?? 'inline') !== 'inline';
  const [ofTests, written] = [byName(paths.filter(isOfTests)), byName(unlisted)];
  for (const path of paths) {
    const name = posix.basename(path);
    written.delete(name);
    if (ofTests.has(name) && !isOfTests(path)) ofTests.delete(name);
  }
  return { ofTests, unlisted: written };
}
