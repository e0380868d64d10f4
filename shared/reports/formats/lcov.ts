import { Coverage, hitIf, ratioOf, type Source } from '../coverage.ts';
import { cutShort } from '../unreadable.ts';
import type { CoverageReader } from './line-reader.ts';

const LINE = /^DA:\s*(\d+),\s*(-?[\d.]+(?:e\+?\d+)?|NaN|undefined)(?:,|$)/i;
const BRANCH = /^BRDA:(.+),([^,]+)$/;
const SUMMARY = /^(LF|LH|BRF|BRH):\s*(\d+)$/;

type Section = { source: Source; summary: Record<string, string>; hasLines: boolean; hasBranches: boolean };

/** A section's summary counts only where it has no detail. */
function closeSection({ source, summary, hasLines, hasBranches }: Section): void {
  if (!hasLines && summary.LF) source.lines.add('file', '', ratioOf(summary.LH, summary.LF, 'LH'));
  if (!hasBranches && summary.BRF) source.branches.add('file', '', ratioOf(summary.BRH, summary.BRF, 'BRH'));
}

export function lcovReader(): CoverageReader {
  const coverage = new Coverage();
  let section: Section | undefined;
  return {
    read(line) {
      if (line.startsWith('DA:')) {
        const [, number, hits] = LINE.exec(line) ?? [];
        if (!section || !number) return false;
        section.source.lines.add('line', Number(number), hitIf(hits));
        section.hasLines = true;
      } else if (line.startsWith('BRDA:')) {
        const [, branch, hits] = BRANCH.exec(line) ?? [];
        if (!section || !branch) return false;
        section.source.branches.add('block', branch, hitIf(hits));
        section.hasBranches = true;
      } else if (line.startsWith('SF:')) {
        if (section) closeSection(section);
        section = { source: coverage.source(line.slice(3).trim()), summary: {}, hasLines: false, hasBranches: false };
      } else if (line.startsWith('end_of_record')) {
        if (section) closeSection(section);
        section = undefined;
        // `cat` joins two files on one line when the first has no final newline.
        const joined = line.slice('end_of_record'.length);
        if (joined.startsWith('SF:')) return this.read(joined);
      } else {
        const [, key, count] = SUMMARY.exec(line) ?? [];
        if (section && key && count) section.summary[key] = count;
      }
      return true;
    },
    finish() {
      if (section || coverage.sources.size === 0) throw cutShort();
      return coverage;
    },
  };
}
