export const MEGABYTE = 2 ** 20;

export const LIMITS = {
  files: 50_000,
  /** All the files of one reading together. */
  bytes: 512 * MEGABYTE,
  /** Lower, because a JSON report is held in memory. */
  jsonBytes: 128 * MEGABYTE,
  /** Distinct lines, blocks and branches, each of which is held in memory. */
  coverageUnits: 5_000_000,
  nesting: 200,
  lineLength: MEGABYTE,
  /** How many failures or problems a report lists, and the length of each. */
  examples: 5,
  exampleLength: 240,
  /** How many tests of each outcome a result stores by name, and how many failed ones by name or id. */
  namedTests: 50,
  failedTests: 10_000,
} as const;
