import { randomUUID } from 'node:crypto';
import type { Run } from '../../shared/runs/run.ts';
import { endMarkedProcesses } from '../agents/marked-processes.ts';
import type { Queue } from './queue.ts';

/** Ends what a killed runner may have left of the run, since two agents must never work in one folder. */
export async function endLeftovers({ mark }: Run): Promise<void> {
  if (mark) await endMarkedProcesses(mark);
}

/** Gives the mark for the run's next processes. It is a new one, as a killed runner's reaper may still hunt the last. */
export async function renewMark(queue: Queue, run: Run, changes: Partial<Run> = {}): Promise<string> {
  await endLeftovers(run);
  const mark = randomUUID();
  queue.update(run, { ...changes, mark });
  return mark;
}
