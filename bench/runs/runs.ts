import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import type { Row } from '../measure.ts';
import { RIVAL_FOLDER, ROWS_FILE } from './rows.ts';

const RIVAL = 'ralphy-cli@4.7.2';

export async function benchRuns(): Promise<Row[]> {
  mkdirSync(RIVAL_FOLDER, { recursive: true });
  if (!existsSync(`${RIVAL_FOLDER}/node_modules`)) {
    execFileSync('npm', ['install', '--prefix', RIVAL_FOLDER, '--ignore-scripts', '--no-audit', RIVAL], {
      stdio: 'ignore',
    });
  }
  rmSync(ROWS_FILE, { force: true });
  const args = ['tests/hosts/run.mjs', '--config', `${import.meta.dirname}/vitest.config.ts`];
  execFileSync(process.execPath, args, { stdio: ['ignore', 2, 2] });
  return readFileSync(ROWS_FILE, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}
