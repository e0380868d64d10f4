import { Coverage } from '../coverage.ts';
import type { CoverageReader } from './line-reader.ts';

const MODE = /^mode:\s*(?:set|count|atomic)$/;
const BLOCK = /^(.+):(\d+\.\d+,\d+\.\d+) (\d+) (\d+)$/;

/** Counts statements. With -coverpkg, each package's run repeats every block. */
export function goProfileReader(): CoverageReader {
  const coverage = new Coverage();
  return {
    read(line) {
      const [, file, span, statements, hits] = BLOCK.exec(line) ?? [];
      if (!file || !span) return MODE.test(line);
      const total = Number(statements);
      coverage.source(file).lines.add('block', span, { covered: Number(hits) > 0 ? total : 0, total });
      return true;
    },
    finish: () => coverage,
  };
}
