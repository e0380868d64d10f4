import { Coverage, hitIf, NOTHING, type Source } from '../coverage.ts';
import type { Ratio } from '../report.ts';
import { countOf, foreign, Unreadable } from '../unreadable.ts';
import type { XmlReader } from './xml-reader.ts';

function counter(covered = '0', missed = '0'): Ratio {
  const count = countOf(covered, 'covered');
  return { covered: count, total: count + countOf(missed, 'missed') };
}

export function jacocoReader(): XmlReader {
  const coverage = new Coverage();
  const counters = new Map<string | undefined, Ratio>();
  let packageName = '';
  let source: Source | undefined;
  let latestSession = 0;
  return {
    open(name, attributes, parents) {
      // Sessions pile up from one run to the next, so only the latest dates the report.
      if (name === 'sessioninfo') latestSession = Math.max(latestSession, Number(attributes.start) || 0);
      if (name === 'package') packageName = attributes.name ?? '';
      if (name === 'sourcefile') source = coverage.source(`${packageName || '.'}/${attributes.name}`);
      if (name === 'counter' && parents.length === 1) {
        counters.set(attributes.type, counter(attributes.covered, attributes.missed));
      }
      if (name !== 'line' || !source) return;
      const line = Number(attributes.nr);
      source.lines.add('line', line, hitIf(attributes.ci));
      const branches = counter(attributes.cb, attributes.mb);
      if (branches.total > 0) source.branches.add('line', line, branches);
    },
    finish() {
      // A module with no classes has sessions and nothing else.
      if (counters.size + coverage.sources.size + latestSession === 0) {
        throw foreign('its <report> has no JaCoCo counters');
      }
      const lines = counters.get('LINE');
      if (lines) coverage.stated = { lines, branches: counters.get('BRANCH') ?? NOTHING };
      else if (counters.size > 0) throw new Unreadable('has no line counts. Compile with debug information');
      return { kind: 'coverage', stamps: [String(latestSession)], coverage };
    },
  };
}
