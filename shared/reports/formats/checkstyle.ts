import { addBySeverity, addProblem, noProblems } from '../findings.ts';
import type { XmlReader } from './xml-reader.ts';

export function checkstyleReader(): XmlReader {
  const found = noProblems();
  let file: string | undefined;
  return {
    open(name, attributes) {
      if (name === 'file') file = attributes.name;
      if (name === 'exception') addProblem(found.errors, { file, message: 'The linter crashed on this file.' });
      if (name !== 'error') return;
      addBySeverity(found, attributes.severity, { file, line: attributes.line, message: attributes.message });
    },
    finish: () => found,
  };
}
