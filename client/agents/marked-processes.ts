import { createHash } from 'node:crypto';
import { type ProcessEnd, type ProcessOptions, runProcess } from '../../shared/process.ts';
import { Reaper } from '../../shared/processes/reaper.ts';
import { StartedProcesses } from '../../shared/processes/started-processes.ts';
import type { Env } from '../../shared/project/paths.ts';

/** The mark becomes a number, since on Linux it is also kept as one of the process's limits. */
function processesOf(mark: string): StartedProcesses {
  const digits = 2 ** 47 + (createHash('sha256').update(mark).digest().readUIntBE(0, 6) % 2 ** 47);
  return new StartedProcesses('agent', String(digits));
}

/** What to add to a program's environment, so that it and all that it starts carry the mark. */
export const markVariables = (mark: string): Env => processesOf(mark).variables({});

/** Ends every process that carries the mark, whoever started it. goald's daemon and reviewer are spared. */
export const endMarkedProcesses = (mark: string): Promise<void> => processesOf(mark).end();

/**
 * Runs a program with the mark. All that it started has ended when this resolves, and is also ended if this process is
 * killed outright. The signal first asks them to end, and kills those that do not. With `endsByKill`, it kills the
 * program's own group unasked.
 */
export async function runMarked(
  argv: string[],
  mark: string,
  options: ProcessOptions & { endsByKill?: boolean },
): Promise<ProcessEnd> {
  const { signal, endsByKill } = options;
  if (signal?.aborted) return { kind: 'signalled', signal: 'SIGTERM' };
  const processes = processesOf(mark);
  const reaper = new Reaper();
  const end = () => processes.end();
  const marked = processes.marked(argv, options.cwd, options.env);
  reaper.watch(processes);
  if (!endsByKill) signal?.addEventListener('abort', end);
  try {
    return await runProcess(marked.argv, {
      ...options,
      signal: endsByKill ? signal : undefined,
      env: marked.env,
      onStart(pid) {
        processes.addGroup(pid);
        reaper.watch(processes);
        options.onStart?.(pid);
      },
      onExit(pid) {
        processes.noteLeaderEnded(pid);
        reaper.narrow();
        options.onExit?.(pid);
      },
    });
  } finally {
    signal?.removeEventListener('abort', end);
    await end();
    reaper.forget(processes);
    reaper.close();
  }
}
