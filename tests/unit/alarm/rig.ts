import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pino } from 'pino';
import { onTestFinished, vi } from 'vitest';
import { fakeClock } from '../../support/fake-clock.ts';

/** A scratch folder, a PATH that holds only the test's own scripts, a fake clock and a log that can be read. */
export function createRig() {
  const dir = mkdtempSync(join(tmpdir(), 'goald-alarm-'));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  const bin = join(dir, 'bin');
  mkdirSync(bin);
  const logged: any[] = [];
  const read = (name: string) => (existsSync(join(dir, name)) ? readFileSync(join(dir, name), 'utf8') : '');
  return {
    dir,
    bin,
    read,
    logged,
    env: { PATH: bin, OUT: dir },
    clock: fakeClock(),
    log: pino({}, { write: (line) => logged.push(JSON.parse(line)) }),
    /** Puts a shell script on the PATH. It can write to $OUT. */
    install(name: string, script = '') {
      writeFileSync(join(bin, name), `#!/bin/sh\necho ${name} >> "$OUT/calls"\n${script}\n`, { mode: 0o755 });
    },
    calls: () => read('calls').split('\n').filter(Boolean),
    /** Waits for a script to run HANG, and gives the id of the child that it started. */
    hung: async () => Number(await until(() => read('pid'))),
  };
}

export const HANG = '/bin/sleep 600 & echo $! > "$OUT/pid"; wait';

export const until = <T>(condition: () => T) => vi.waitUntil(condition, { timeout: 30_000, interval: 5 });

/** A zombie counts as ended: in a container, nothing may be there to reap it. */
export function hasEnded(pid: number) {
  if (process.platform !== 'linux') {
    return /^\s*(Z|$)/.test(`${spawnSync('ps', ['-o', 'stat=', '-p', `${pid}`]).stdout}`);
  }
  try {
    return /\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return true;
  }
}
