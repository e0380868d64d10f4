import { shortLine, type TestFindings } from '../findings.ts';
import { LIMITS } from '../limits.ts';
import { noTests } from '../report.ts';
import type { Attributes, XmlReader } from './xml-reader.ts';

type Outcome = 'passed' | 'failed' | 'skipped';
/** An open case or suite. */
type Scope = { attributes: Attributes; outcome: Outcome; message: string; failedBefore: number };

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

function describeFailure({ attributes: { classname, name = 'unnamed test' }, message }: Scope): string {
  const title = classname && !name.includes(classname.trim()) ? `${classname} ${name}` : name;
  return shortLine(message.trim() ? `${title}: ${message.trimStart()}` : title);
}

/** Counts the cases themselves: the totals in suite headers often disagree with them. */
export function junitReader(): XmlReader {
  const found: TestFindings = { ...noTests(), stamps: [] };
  const scopes: Scope[] = [];

  function count(scope: Scope): void {
    found.total++;
    found[scope.outcome]++;
    if (scope.outcome === 'failed' && found.failed <= LIMITS.examples) found.failures.push(describeFailure(scope));
  }

  return {
    open(name, attributes, parents) {
      if (SCOPES.has(name)) {
        const isCase = name === 'testcase';
        const outcome = (isCase && STATUSES.get(attributes.status?.toLowerCase())) || 'passed';
        scopes.push({ attributes, outcome, message: '', failedBefore: found.failed });
        // Copied, since a slice would keep the whole chunk that it came from in memory.
        if (!isCase && attributes.timestamp) found.stamps.push(Buffer.from(attributes.timestamp).toString());
        return;
      }
      const scope = scopes.at(-1);
      if (!scope || !SCOPES.has(parents.at(-1) ?? '')) return;
      if (name === 'skipped' && scope.outcome === 'passed') scope.outcome = 'skipped';
      if (name !== 'failure' && name !== 'error') return;
      scope.outcome = 'failed';
      if (scope.message || found.failed >= LIMITS.examples) return;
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
      if (name === 'testcase' || failedOutsideItsCases) count(scope);
    },
    finish: () => found,
  };
}
