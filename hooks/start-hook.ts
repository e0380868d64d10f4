import { readAll, writeAll } from '../client/stdio.ts';
import type { Adapter } from './adapter.ts';
import { runHook } from './run-hook.ts';

/** Makes this process one host's hook program. */
export function startHook(adapter: Adapter<never>): void {
  runHook(adapter, readAll(0).toString(), process.env, process.cwd).then(({ progress, stdout, stderr, exit = 0 }) => {
    for (const line of [progress, stdout]) if (line) writeAll(1, `${JSON.stringify(line)}\n`);
    if (stderr) writeAll(2, `${stderr}\n`);
    process.exit(exit);
  });
}
