import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Row } from '../measure.ts';

const CACHE = join(import.meta.dirname, '../../.cache');

export const RIVAL_FOLDER = `${CACHE}/ralphy`;
export const ROWS_FILE = `${CACHE}/bench-runs.jsonl`;

/** Hands a row from the measuring process to the benchmark. */
export const report = (row: Row) => appendFileSync(ROWS_FILE, `${JSON.stringify(row)}\n`);
