import { nameOf } from '../names/reading.ts';
import { addRunFailure, addTest, noTestCases, type Outcome, shortCopy, WHOLE_RUN } from '../test-cases.ts';
import type { XmlReader } from './xml-reader.ts';

type Result = { id: string; name: string; outcome: Outcome; message: string; rows?: Result[] };

const PASSED = /^(?:Passed|PassedButRunAborted|Completed|Warning)$/i;
const SKIPPED = /^(?:NotExecuted|Inconclusive|Pending)$/i;

/** Any other outcome fails: Failed, Error, Timeout, Aborted and NotRunnable, and none at all, which means Error. */
const outcomeOf = (word = ''): Outcome => (PASSED.test(word) ? 'passed' : SKIPPED.test(word) ? 'skipped' : 'failed');

/** xUnit puts the class in a test's name. MSTest and NUnit give it only in the test's definition. */
function fullName(name: string, assemblyQualifiedClass = ''): string {
  const [className = ''] = assemblyQualifiedClass.split(', ', 1);
  return name.startsWith(`${className}.`)
    ? nameOf(className, name.slice(className.length + 1))
    : nameOf(className, name);
}

/** What `dotnet test --logger trx` and Visual Studio write. Its counters leave out skipped tests, so results are counted. */
export function trxReader(): XmlReader {
  const found = noTestCases();
  const results: Result[] = [];
  /** The open results by their depth. A data-driven test holds a result for each row. */
  const open: Result[] = [];
  const classes = new Map<string, string>();
  const run = { hasFailed: false, error: '' };
  let [definition, isRunError] = ['', false];

  function add({ id, name, outcome, message, rows }: Result): void {
    const failedBefore = found.failed;
    for (const row of rows ?? []) add(row);
    if (rows && (outcome !== 'failed' || found.failed > failedBefore)) return;
    addTest(found, outcome, () => ({ name: fullName(name, classes.get(id)), message }));
  }

  return {
    open(name, attributes, parents) {
      const parent = parents.at(-1);
      if (parent === 'Results' || parent === 'InnerResults') {
        const [id, title] = [shortCopy(attributes.testId ?? ''), shortCopy(attributes.testName ?? 'unnamed test')];
        const result = { id, name: title, outcome: outcomeOf(attributes.outcome), message: '' };
        const outer = open[parents.length - 2];
        if (outer) outer.rows ??= [];
        (outer?.rows ?? results).push(result);
        open[parents.length] = result;
      }
      if (name === 'Times' && attributes.start) found.stamps.push(attributes.start);
      if (parent === 'TestDefinitions') definition = shortCopy(attributes.id ?? '');
      if (name === 'TestMethod') classes.set(definition, shortCopy(attributes.className ?? ''));
      if (name === 'ResultSummary') run.hasFailed = outcomeOf(attributes.outcome) === 'failed';
      if (name === 'RunInfo') isRunError = outcomeOf(attributes.outcome) === 'failed';
      if (name === 'Text' && parent === 'RunInfo' && isRunError) {
        return (text) => {
          run.error ||= shortCopy(text);
          if (/test run was (?:aborted|cancell?ed)|Aborting test run/i.test(text)) found.names.finished = false;
        };
      }
      const result = name === 'Message' && parent === 'ErrorInfo' ? open[parents.length - 3] : undefined;
      if (result?.outcome !== 'failed') return;
      return (text) => {
        result.message = shortCopy(result.message + text);
      };
    },
    finish() {
      for (const result of results) add(result);
      if (run.hasFailed && found.failed === 0) addRunFailure(found, { name: WHOLE_RUN, message: run.error });
      return found;
    },
  };
}
