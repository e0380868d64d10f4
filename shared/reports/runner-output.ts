// What goald reads from a check's combined stdout and stderr, once colour codes are stripped.
export { coverageRows, describeLeastCovered, missedThreshold } from './output/coverage-table.ts';
export { environmentFailure } from './output/environment-failure.ts';
export { failureSignature } from './output/failure-signature.ts';
export { lintFindings } from './output/lint-findings.ts';
export { missingIn } from './output/missing.ts';
export { resultLinesIn } from './output/result-lines.ts';
export { tellingLines } from './output/telling-lines.ts';
export { readTestCounts } from './output/test-counts.ts';
