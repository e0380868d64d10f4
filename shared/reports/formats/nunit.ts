import { addRunFailure, addTest, noTestCases, type Outcome, shortCopy, WHOLE_RUN } from '../test-cases.ts';
import type { Attributes, XmlReader } from './xml-reader.ts';

/** An open case, suite or run. */
type Scope = { attributes: Attributes; message: string; failedBefore: number };

const SCOPES = new Set(['test-case', 'test-suite', 'test-run']);

/** NUnit 2, whose format Pester still writes, says Success and Failure, or only whether the test ran and succeeded. */
function outcomeOf({ result, executed, success }: Attributes): Outcome {
  if (result === undefined)
    return /false/i.test(executed ?? '') ? 'skipped' : /true/i.test(success ?? '') ? 'passed' : 'failed';
  if (/^(?:Passed|Success|Warning)/i.test(result)) return 'passed';
  return /^(?:Skipped|Ignored|Inconclusive)/i.test(result) ? 'skipped' : 'failed';
}

const nameOfScope = ({ type, name, fullname }: Attributes) =>
  (type === 'Assembly' ? name : (fullname ?? name)) ?? WHOLE_RUN;

/** Counts the cases themselves. A suite can also fail alone, as in its teardown or when its assembly cannot be loaded. */
export function nunitReader(): XmlReader {
  const found = noTestCases();
  const scopes: Scope[] = [];

  function count({ attributes, message, failedBefore }: Scope, isCase: boolean): void {
    const { result, label, site } = attributes;
    const outcome = outcomeOf(attributes);
    const name = nameOfScope(attributes);
    if (isCase) {
      // NUnit labels every failure that is no assertion.
      const isAssertion = /^Fail/i.test(result ?? '') && !label;
      addTest(found, outcome, () => ({ name, message, cause: isAssertion ? 'assertion' : undefined }));
      if (outcome === 'failed' && (site === 'Parent' || label === 'Cancelled')) found.names.finished = false;
      return;
    }
    const failedAlone = (found.failed === failedBefore && site !== 'Parent') || site === 'TearDown';
    if (result && outcome === 'failed' && failedAlone) addRunFailure(found, { name, message });
  }

  return {
    open(name, attributes, parents) {
      if (SCOPES.has(name)) scopes.push({ attributes, message: '', failedBefore: found.failed });
      if (parents.length === 0 && attributes['start-time']) found.stamps.push(shortCopy(attributes['start-time']));
      const scope = scopes.at(-1);
      if (!scope || name !== 'message' || !/^(?:failure|reason)$/.test(parents.at(-1) ?? '')) return;
      return (text) => {
        scope.message += text;
      };
    },
    close(name) {
      const scope = SCOPES.has(name) && scopes.pop();
      if (scope) count(scope, name === 'test-case');
    },
    finish: () => found,
  };
}
