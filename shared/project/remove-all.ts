import { execFile } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { promisify } from 'node:util';
import { entriesOf } from '../tree/walk.ts';
import { statOf } from './file-version.ts';

function makeWritable(folder: string): void {
  if (!statOf(folder)?.isDirectory()) return;
  chmodSync(folder, 0o700);
  for (const { name } of entriesOf(folder)) makeWritable(`${folder}/${name}`);
}

/** Also removes the read-only folders that a test or a Go module cache leaves. */
export async function removeAll(folder: string): Promise<void> {
  if (!statOf(folder)) return;
  // Node's own `rm` takes twice as long, and keeps this process busy meanwhile.
  const remove = () =>
    promisify(execFile)('rm', ['-rf', '--', folder], { env: { PATH: `/bin:/usr/bin:${process.env.PATH}` } });
  await remove().catch(() => {
    makeWritable(folder);
    return remove();
  });
}
