import type { Coverage } from '../coverage.ts';

/** One line-based format. */
export type LineReader = {
  /** Takes a trimmed line that is not blank, and says whether it was valid. */
  read(line: string): boolean;
  finish(): Coverage;
};
