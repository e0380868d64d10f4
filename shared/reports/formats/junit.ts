import { LIMITS } from '../limits.ts';
import { causeOf, nameOf } from '../names/reading.ts';
import { addRunFailure, addTest, noTestCases, type Outcome, shortCopy, type TestCase } from '../test-cases.ts';
import type { Attributes, XmlReader } from './xml-reader.ts';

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

/** Node gives every case the class "test", and Jest repeats the name there. Their suites tell cases apart. */
function fullName({ attributes: { classname = '', name = 'unnamed test' } }: Scope, suites: Scope[]): string {
  const hasClass = classname && classname !== 'test' && classname !== name;
  const place = hasClass ? [classname] : suites.flatMap(({ attributes }) => attributes.name ?? []);
  return nameOf(...place.filter((part) => part !== name), name.trim());
}

const firstLineOf = ({ message }: Scope) => shortCopy(message.trimStart()).split('\n', 1)[0];

function describe(scope: Scope, suites: Scope[]): TestCase {
  const { attributes, outcome, errorType, message } = scope;
  const { classname, name = 'unnamed test' } = attributes;
  return {
    name: fullName(scope, suites),
    title: classname && !name.includes(classname.trim()) ? `${classname} ${name}` : name,
    message,
    cause: outcome === 'failed' && errorType ? causeOf(`${errorType}: ${firstLineOf(scope)}`) : undefined,
  };
}

/** Vitest and Node report a file that could not load as a case named after it, and pytest and Go in their own words. */
function couldNotLoad(scope: Scope): boolean {
  const { name = '' } = scope.attributes;
  return (/\.[cm]?[jt]sx?$/.test(name) && !/\s/.test(name)) || NOT_RUN.test(`${name} ${firstLineOf(scope)}`);
}

/** Counts the cases themselves: the totals in suite headers often disagree with them. */
export function junitReader(): XmlReader {
  const found = noTestCases();
  const scopes: Scope[] = [];

  function count(scope: Scope, isCase: boolean): void {
    if (scope.outcome === 'failed' && (!isCase || couldNotLoad(scope))) {
      addRunFailure(found, { ...describe(scope, scopes), cause: 'load' });
    } else addTest(found, scope.outcome, () => describe(scope, scopes));
  }

  return {
    open(name, attributes, parents) {
      if (SCOPES.has(name)) {
        const isCase = name === 'testcase';
        const outcome = (isCase && STATUSES.get(attributes.status?.toLowerCase())) || 'passed';
        scopes.push({ attributes, outcome, message: '', errorType: '', failedBefore: found.failed });
        if (!isCase && attributes.timestamp) found.stamps.push(shortCopy(attributes.timestamp));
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
