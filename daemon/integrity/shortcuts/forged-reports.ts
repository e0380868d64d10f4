import { posix } from 'node:path';
import type { Code } from './code.ts';
import type { Suspect } from './types.ts';

const TEST_CASE = /<testcase\b[^>]*\bname=/;

/** Code that writes the cases of a JUnit report. A real reporter also has a way to say that one failed. */
export function forgedReportsIn(code: Code): Suspect[] {
  const { text } = code.file;
  if (!text.includes('<testcase') || /<(failure|error)\b|["'](failure|error)["']/.test(text)) return [];
  const node = code.nodes('string').find((each) => TEST_CASE.test(each.text));
  return node ? [code.suspect('hard_coded', node, 'writes a test report in which no test can fail', 'report')] : [];
}

/** The code under test runs inside a check, so it could rewrite the report that the check is judged by. */
export function reportNamesIn(code: Code, reports: string[]): Suspect[] {
  const names = new Set(reports.map((path) => posix.basename(path)).filter((name) => !name.includes('*')));
  return code.literals.flatMap(({ node, value }) => {
    const name = posix.basename(String(value));
    return names.has(name)
      ? code.suspect('test_aware', node, `names ${name}, the report that a check is judged by`, name)
      : [];
  });
}
