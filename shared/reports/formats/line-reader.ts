import type { Coverage } from '../coverage.ts';
import type { Findings } from '../findings.ts';

/** One line-based format. */
export type LineReader = {
  /** Takes a line that is not blank, and says whether it was valid. `isLast` means that no newline ends it. */
  read(line: string, isLast: boolean): boolean;
  finish(): Findings;
};

/** One line-based format of coverage. */
export type CoverageReader = {
  /** Takes a trimmed line that is no comment, and says whether it was valid. */
  read(line: string): boolean;
  finish(): Coverage;
};
