import type { Comparison } from './types.ts';

/** One comparison that says what all of these do. */
export const joined = (comparisons: Partial<Comparison>[]): Comparison => ({
  weakenings: comparisons.flatMap(({ weakenings = [] }) => weakenings),
  added: comparisons.flatMap(({ added = [] }) => added).sort(),
  newTests: comparisons.flatMap(({ newTests = [] }) => newTests),
  extendedTests: comparisons.flatMap(({ extendedTests = [] }) => extendedTests),
  removedDuplicates: comparisons.reduce((sum, { removedDuplicates = 0 }) => sum + removedDuplicates, 0),
  doubtfulFiles: comparisons.flatMap(({ doubtfulFiles = [] }) => doubtfulFiles),
});
