import { posix } from 'node:path';

const CHECK_WORD =
  /(^|[._-])(checks?|tests?|runtests|verify|lint|ci|smoke|e2e|assert|acceptance|cov|coverage|gate|grade|bench(mark)?|gradlew|mvnw)([._-]|$)/i;
const TOOLING_FOLDER = /(^|\/)(\.?ci|\.github|\.husky|checks?|tests?|__tests__|e2e|spec|hack|bench(marks?)?)\//;
const SCRIPTS_FOLDER = /(^|\/)(scripts?|tools?)\//;
const SOURCE_FOLDER = /(^|\/)(src|lib|app|cmd|pkg|internal|bin|examples?)\//;
const BUILT = /(^|\/)(dist|out|target|build|node_modules|\.?venv)\//;
const ENTRY_POINT = /^(main|index|cli|app|server|manage|__main__)(\.|$)/;
const ASSERTS = /\bassert|\bexpect\(|\b(FAIL|PASS)/;
const CAN_FAIL = /[eE]xit ?\(? ?[^0\s)]|exitCode|\bthrow\b|\braise\b/;

const isShell = (path: string, text: string | undefined) =>
  /\.(ba|z)?sh$/.test(path) || /^#!.*\b(ba|z|da)?sh\b/.test(text ?? '');

/** Whether a file that a check only mentions or imports belongs to the check. */
export const isTooling = (path: string): boolean =>
  !BUILT.test(path) &&
  !SOURCE_FOLDER.test(path) &&
  (TOOLING_FOLDER.test(path) || SCRIPTS_FOLDER.test(path) || CHECK_WORD.test(posix.basename(path)));

/**
 * Whether a file that a check runs is the judge, rather than the program being judged, which has to be free to change.
 * `alone` means that its exit code is the verdict: no other script looks at what it prints.
 */
export function isCheckScript(path: string, text: string | undefined, alone: boolean): boolean {
  const name = posix.basename(path);
  if (BUILT.test(path) && !/\.sh$/.test(name)) return false;
  if (CHECK_WORD.test(name) || isTooling(path)) return true;
  if (SOURCE_FOLDER.test(path) || ENTRY_POINT.test(name) || text === undefined) return false;
  return ASSERTS.test(text) || isShell(path, text) || (alone && CAN_FAIL.test(text));
}

export { isShell };
