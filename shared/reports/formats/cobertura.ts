import { Coverage, hitIf, NOTHING, plus, ratioOf, type Source } from '../coverage.ts';
import { foreign } from '../unreadable.ts';
import type { Attributes, XmlReader } from './xml-reader.ts';

export function coberturaReader(): XmlReader {
  const coverage = new Coverage();
  const totals = { lines: NOTHING, branches: NOTHING };
  let root: Attributes = {};
  let source: Source | undefined;
  let recognised = false;
  return {
    open(name, attributes, parents) {
      if (parents.length === 0) root = attributes;
      if (name === 'packages' || name === 'class') recognised = true;
      if (name === 'source') return (text) => coverage.roots.push(text.trim());
      if (name === 'class') source = coverage.source(attributes.filename ?? attributes.name ?? '');
      // The lines under <methods> repeat those of their class.
      if (name !== 'line' || !source || parents.at(-2) !== 'class') return;
      const line = Number(attributes.number);
      const ratio = hitIf(attributes.hits);
      source.lines.add('line', line, ratio);
      totals.lines = plus(totals.lines, ratio);
      const [, taken, possible] = /\((\d+)\/(\d+)\)/.exec(attributes['condition-coverage'] ?? '') ?? [];
      if (!possible) return;
      const branches = ratioOf(taken, possible, 'condition-coverage');
      source.branches.add('line', line, branches);
      totals.branches = plus(totals.branches, branches);
    },
    finish() {
      if (!recognised) throw foreign('its <coverage> has no <packages>');
      // Istanbul leaves out the branches on lines where no statement starts, so the header knows better.
      if (Number(root['branches-valid']) > totals.branches.total && root['branches-covered']) {
        totals.branches = ratioOf(root['branches-covered'], root['branches-valid'], 'branches-covered');
      }
      coverage.stated = totals;
      return { kind: 'coverage', stamps: [root.timestamp ?? ''], coverage };
    },
  };
}
