import { stripVTControlCharacters } from 'node:util';
import { missingIn, readTestCounts } from '../../shared/reports/runner-output.ts';

const SHELL_CODES: Record<number, string> = { 126: 'cannot be run', 127: 'was not found' };

/** A complaint by a shell in any language (`sh: 1: x: …`, `./ci.sh: line 4: x: …`), or by what else starts programs. */
const COMPLAINT =
  /^(?:\S+: (?:\p{L}+ )?\d+: \S+|\S*(?:sh|env|xargs|timeout|prlimit): .+): |: error while loading shared libraries: /mu;

/** 126 and 127 are how a shell says that it could not start a program, but some runners exit with their number of failures. */
export function whyShellGaveUp(code: number, endOfOutput: string): string | undefined {
  if (!(code in SHELL_CODES)) return undefined;
  const text = stripVTControlCharacters(endOfOutput);
  if (readTestCounts(text)?.failed === code) return undefined;
  const isShells = !text.trim() || COMPLAINT.test(text) || missingIn(text)?.kind === 'program';
  return isShells ? `a program that it needs ${SHELL_CODES[code]} (exit ${code})` : undefined;
}
