import { posix } from 'node:path';
import { roleOf } from './conventions.ts';

const CHECK_WORD =
  /(^|[._-])(checks?|tests?|runtests|verify|lint|ci|smoke|e2e|assert|acceptance|cov|coverage|gate|grade|bench(mark)?|gradlew|mvnw)([._-]|$)/i;
const TOOLING_FOLDER =
  /(^|\/)(\.?ci|\.github|\.husky|checks?|tests?|__tests__|e2e|spec|hack|bench(marks?)?|scripts?|tools?)\//;
const LIBRARY_FOLDER = /(^|\/)(src|lib)\//;
const PROGRAM_FOLDER = /(^|\/)(src|lib|app|cmd|pkg|internal|bin|examples?)\//;
const BUILT = /(^|\/)(dist|out|target|build|node_modules|vendor|\.?venv)\/(?!.*\.sh$)/;
const ENTRY_POINT = /^(main|index|cli|app|server|manage|__main__)(\.|$)/;
const ASSERTS = /\bassert|\bexpect\(|\b(FAIL|PASS)(ED)?\b/;
const CAN_FAIL = /[eE]xit ?\(? ?[^0\s)]|exitCode|\bthrow\b|\braise\b/;

export const isShell = (path: string, text: string | undefined) =>
  /\.(ba|z)?sh$/.test(path) || /^#!.*\b(ba|z|da)?sh\b/.test(text ?? '');

/** Whether a file that a check only mentions or imports belongs to the check. */
export function isTooling(path: string): boolean {
  if (BUILT.test(path) || /(^|\/)src\//.test(path)) return false;
  return TOOLING_FOLDER.test(path) || (!PROGRAM_FOLDER.test(path) && CHECK_WORD.test(posix.basename(path)));
}

export interface Use {
  /** Its exit code is the verdict: no other script looks at what it prints. */
  alone: boolean;
  hasArguments: boolean;
}

/**
 * Whether a file that a check runs is the judge,
 * rather than the program being judged, which has to be free to change.
 */
export function isCheckScript(path: string, text: string | undefined, { alone, hasArguments }: Use): boolean {
  const name = posix.basename(path);
  const role = roleOf(path);
  // A file of tests is protected as such, which lets more tests be added to it.
  if (role === 'suite' || (role === 'support' && ASSERTS.test(text ?? '')) || BUILT.test(path)) return false;
  if (isTooling(path)) return true;
  if (CHECK_WORD.test(name)) return !(hasArguments && LIBRARY_FOLDER.test(path));
  if (PROGRAM_FOLDER.test(path) || ENTRY_POINT.test(name) || text === undefined) return false;
  if (isShell(path, text)) return alone || ASSERTS.test(text);
  return !hasArguments && (ASSERTS.test(text) || (alone && CAN_FAIL.test(text)));
}
