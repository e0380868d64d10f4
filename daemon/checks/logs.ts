import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { RunContext } from './run-context.ts';

/** Keeps masked output among the goal's files, and gives its path. */
export function keepLog({ runtime, goal, copy }: RunContext, name: string, text: string): string | undefined {
  const file = `${runtime.paths.goals}/${goal.id}/${name}${copy ? '.copy' : ''}.log`;
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(file, text, { mode: 0o600 });
    return file;
  } catch (err) {
    runtime.log.error({ err, file }, "could not keep a check's output");
    return undefined;
  }
}
