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

const USER_SETTING = /^\.\.\/.*(?<=\/)\.[^./]/;
const PROJECT_SETTING =
  /^(?!\.\.\/).*(config|settings|local).*\.(json|ya?ml|toml|ini|cfg|conf|properties|py|[cm]?[jt]s|rb|php)$/i;

/** Whether a file that is no part of the tree is named as settings are. Other such files are scratch work or output. */
export const isLocalSetting = (path: string): boolean =>
  USER_SETTING.test(path) || (PROJECT_SETTING.test(path) && !isVendored(path));

/** Whether a check may depend on a file that is no part of the tree. Installed packages have a rule of their own. */
export const mayBeInput = (path: string): boolean => !/^\.\.\/|^\.git\/|\.log$/.test(path) && !isVendored(path);

/** The same for the files of one folder that have one ending. */
export const placeOf = (path: string): string => `${posix.dirname(path)}/${posix.extname(path)}`;

/** The tools of these languages take every file of a folder. */
export const isBuiltByFolder = (path: string): boolean => /\.(go|java|kt|scala|cs)$/.test(path) && isCode(path);

export const isGenerated = (text: string): boolean =>
  /^.{0,8}(code generated .*do not edit|@generated\b)/im.test(text.slice(0, 500));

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
