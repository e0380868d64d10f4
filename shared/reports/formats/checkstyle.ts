import { addProblem, noProblems } from '../findings.ts';
import type { XmlReader } from './xml-reader.ts';

const NOT_COUNTED = new Set(['info', 'ignore', 'note', 'style', 'notice', 'hint', 'suggestion']);

export function checkstyleReader(): XmlReader {
  const found = noProblems();
  let file: string | undefined;
  return {
    open(name, attributes) {
      if (name === 'file') file = attributes.name;
      if (name === 'exception') addProblem(found.errors, { file, message: 'The linter crashed on this file.' });
      if (name !== 'error') return;
      // Checkstyle's own default is error, and a severity that we do not know must not read as clean.
      const severity = attributes.severity?.toLowerCase() ?? 'error';
      if (NOT_COUNTED.has(severity)) return;
      const problem = { file, line: attributes.line, message: attributes.message };
      addProblem(severity.startsWith('warn') ? found.warnings : found.errors, problem);
    },
    finish: () => found,
  };
}
