import { Coverage, hitIf, ratioOf, type Source } from '../coverage.ts';
import { Unreadable } from '../unreadable.ts';
import type { Attributes, XmlReader } from './xml-reader.ts';

const branchesOf = (metrics: Attributes) =>
  ratioOf(metrics.coveredconditionals ?? 0, metrics.conditionals ?? 0, 'conditionals');

export function cloverReader(): XmlReader {
  const coverage = new Coverage();
  const stamps: string[] = [];
  let source: Source | undefined;
  return {
    open(name, attributes, parents) {
      if (parents.length === 0 && attributes.generated) stamps.push(attributes.generated);
      // <testproject>, beside it, holds the coverage of the tests themselves.
      if (parents[1] !== 'project') return;
      if (name === 'file') source = coverage.source(attributes.path ?? attributes.name ?? '');
      // Istanbul writes a line with a branch once, as "cond" with a count; Clover adds a "cond" without one.
      if (name === 'line' && attributes.type !== 'method' && attributes.count !== undefined) {
        source?.lines.add('line', Number(attributes.num), hitIf(attributes.count));
      }
      if (name !== 'metrics') return;
      if (parents.at(-1) === 'file') source?.branches.add('file', '', branchesOf(attributes));
      if (parents.length > 2) return;
      const lines = ratioOf(attributes.coveredstatements, attributes.statements, 'statements');
      coverage.stated = { lines, branches: branchesOf(attributes) };
    },
    finish() {
      if (!coverage.stated) throw new Unreadable('is a Clover report with no project metrics');
      return { kind: 'coverage', stamps, coverage };
    },
  };
}
