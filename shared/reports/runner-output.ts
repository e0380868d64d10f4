// What goald reads from a check's combined stdout and stderr, once colour codes are stripped.
export { environmentFailure } from './output/environment-failure.ts';
export { failureSignature } from './output/failure-signature.ts';
export { missingIn } from './output/missing.ts';
export { resultLinesIn } from './output/result-lines.ts';
export { tellingLines } from './output/telling-lines.ts';
export { readTestCounts } from './output/test-counts.ts';
