import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll } from 'vitest';
import { readReports } from '../../../shared/reports/read.ts';

export function scratch() {
  const root = mkdtempSync(join(tmpdir(), 'goald-reports-'));
  afterAll(() => rmSync(root, { recursive: true, force: true }));
  let files = 0;

  function write(content: string | Buffer | object, name = `report-${files++}`) {
    const path = join(root, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content));
    return path;
  }

  const read = (...contents: (string | Buffer | object)[]): Promise<any> =>
    readReports(contents.map((content) => write(content)));
  return { root, write, read };
}
