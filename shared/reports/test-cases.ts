import { addNames, noNames, shortLine, type TestFindings } from './findings.ts';
import { LIMITS } from './limits.ts';
import { causeOf } from './names/reading.ts';
import { type Cause, noTests } from './report.ts';

export type Outcome = 'passed' | 'failed' | 'skipped';

export interface TestCase {
  name: string;
  /** What a hold calls the test, if not its name. */
  title?: string;
  message?: string | undefined;
  /** Read from the message unless given. */
  cause?: Cause | undefined;
}

/** The name of a failure that belongs to no test, suite or file. */
export const WHOLE_RUN = 'The test run';

const MAX_NAME_LENGTH = 2_000;

/** A slice of a report's text would keep the whole chunk that it came from in memory. */
export const shortCopy = (text: string): string => Buffer.from(text.slice(0, MAX_NAME_LENGTH)).toString();

export const noTestCases = (): TestFindings => ({ ...noTests(), stamps: [], names: noNames() });

export function countTest(found: TestFindings, outcome: Outcome): void {
  found.total++;
  found[outcome]++;
}

/** Counts a test. `describe` is called only while there is room for its name. */
export function addTest(found: TestFindings, outcome: Outcome, describe: () => TestCase): void {
  countTest(found, outcome);
  if (found.names[outcome].length > (outcome === 'failed' ? LIMITS.failedTests : LIMITS.namedTests)) return;
  const { name, title = name, message = '', cause } = describe();
  if (outcome !== 'failed') {
    addNames(found.names, { [outcome]: [shortCopy(name)] });
    return;
  }
  const [firstLine = ''] = shortCopy(message.trimStart()).split('\n', 1);
  addNames(found.names, { failed: [{ name: shortCopy(name), cause: cause ?? causeOf(firstLine) }] });
  if (found.failures.length < LIMITS.examples) {
    found.failures.push(shortLine(message.trim() ? `${title}: ${message.trimStart()}` : title));
  }
}

/** A failure outside any test counts as one failed test, and other tests may not have run. */
export function addRunFailure(found: TestFindings, failure: TestCase): void {
  addTest(found, 'failed', () => ({ cause: 'error', ...failure }));
  found.names.finished = false;
}
