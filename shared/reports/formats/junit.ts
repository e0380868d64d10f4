import { addNames, noNames, shortLine, type TestFindings } from '../findings.ts';
import { LIMITS } from '../limits.ts';
import { causeOf, nameOf } from '../names/reading.ts';
import { noTests, type TestNames } from '../report.ts';
import type { Attributes, XmlReader } from './xml-reader.ts';

type Outcome = 'passed' | 'failed' | 'skipped';
/** An open case or suite. */
type Scope = { attributes: Attributes; outcome: Outcome; message: string; errorType: string; failedBefore: number };

const SCOPES = new Set(['testcase', 'testsuite', 'testsuites']);
const STATUSES = new Map<string | undefined, Outcome>([
  ['disabled', 'skipped'],
  ['notrun', 'skipped'],
  ['skipped', 'skipped'],
  ['fail', 'failed'],
  ['failed', 'failed'],
  ['failure', 'failed'],
  ['error', 'failed'],
]);

const NOT_RUN = /collection failure|Test suite failed to run|\[(?:build|setup) failed\]/;
const MAX_NAME_LENGTH = 2_000;

function describeFailure({ attributes: { classname, name = 'unnamed test' }, message }: Scope): string {
  const title = classname && !name.includes(classname.trim()) ? `${classname} ${name}` : name;
  return shortLine(message.trim() ? `${title}: ${message.trimStart()}` : title);
}

/** Node gives every case the class "test", and Jest repeats the name there. Their suites tell cases apart. */
function fullName({ attributes: { classname = '', name = 'unnamed test' } }: Scope, suites: Scope[]): string {
  const hasClass = classname && classname !== 'test' && classname !== name;
  const place = hasClass ? [classname] : suites.flatMap(({ attributes }) => attributes.name ?? []);
  // Copied, since a slice would keep the whole chunk that it came from in memory.
  return Buffer.from(
    nameOf(...place.filter((part) => part !== name), name.trim()).slice(0, MAX_NAME_LENGTH),
  ).toString();
}

function namesOf(scope: Scope, suites: Scope[], isCase: boolean): Partial<TestNames> {
  const name = fullName(scope, suites);
  if (scope.outcome !== 'failed') return { [scope.outcome]: [name] };
  const { attributes, errorType, message } = scope;
  const [firstLine = ''] = message.trimStart().split('\n', 1);
  // Vitest and Node report a file that could not load as a case named after it, and pytest and Go in their own words.
  const isFile = /\.[cm]?[jt]sx?$/.test(attributes.name ?? '') && !/\s/.test(attributes.name ?? '');
  if (!isCase || isFile || NOT_RUN.test(`${attributes.name} ${firstLine}`)) {
    return { failed: [{ name, cause: 'load' }], finished: false };
  }
  return {
    failed: [{ name, cause: causeOf(`${errorType && `${errorType}: `}${firstLine.slice(0, MAX_NAME_LENGTH)}`) }],
  };
}

/** Counts the cases themselves: the totals in suite headers often disagree with them. */
export function junitReader(): XmlReader {
  const found: TestFindings = { ...noTests(), stamps: [], names: noNames() };
  const scopes: Scope[] = [];

  function count(scope: Scope, isCase: boolean): void {
    found.total++;
    found[scope.outcome]++;
    const room = scope.outcome === 'failed' ? LIMITS.failedTests : LIMITS.namedTests;
    if (found[scope.outcome] <= room + 1) addNames(found.names, namesOf(scope, scopes, isCase));
    if (scope.outcome === 'failed' && found.failed <= LIMITS.examples) found.failures.push(describeFailure(scope));
  }

  return {
    open(name, attributes, parents) {
      if (SCOPES.has(name)) {
        const isCase = name === 'testcase';
        const outcome = (isCase && STATUSES.get(attributes.status?.toLowerCase())) || 'passed';
        scopes.push({ attributes, outcome, message: '', errorType: '', failedBefore: found.failed });
        // Copied, since a slice would keep the whole chunk that it came from in memory.
        if (!isCase && attributes.timestamp) found.stamps.push(Buffer.from(attributes.timestamp).toString());
        return;
      }
      const scope = scopes.at(-1);
      if (!scope || !SCOPES.has(parents.at(-1) ?? '')) return;
      if (name === 'skipped' && scope.outcome === 'passed') scope.outcome = 'skipped';
      if (name !== 'failure' && name !== 'error') return;
      scope.outcome = 'failed';
      if (scope.message || found.failed > LIMITS.failedTests) return;
      scope.errorType = /(Error|Exception|Failure)$/.test(attributes.type ?? '') ? (attributes.type ?? '') : '';
      // Go's converters put only "Failed" in the attribute.
      if (attributes.message && attributes.message !== 'Failed') {
        scope.message = attributes.message;
        return;
      }
      return (text) => {
        scope.message += text;
      };
    },
    close(name) {
      const scope = SCOPES.has(name) && scopes.pop();
      if (!scope) return;
      const failedOutsideItsCases = scope.outcome === 'failed' && found.failed === scope.failedBefore;
      if (name === 'testcase' || failedOutsideItsCases) count(scope, name === 'testcase');
    },
    finish: () => found,
  };
}
