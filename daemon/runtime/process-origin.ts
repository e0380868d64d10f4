import { readFileSync, readlinkSync } from 'node:fs';
import type { ListedProcess } from './process-list.ts';

/** Linux counts a process's start in hundredths of a second since the machine booted. */
const TICK_MS = 10;

/** When a process began, in epoch milliseconds, and in which folder it runs, where the system tells that. */
export function originOf({ pid, startedAt }: ListedProcess): { startedAt: number; folder?: string } {
  if (!/^\d+$/.test(startedAt)) return { startedAt: Date.parse(startedAt) };
  const own = readFileSync('/proc/self/stat', 'latin1');
  const ownTicks = Number(own.slice(own.lastIndexOf(')') + 2).split(' ')[19]);
  const time = performance.timeOrigin + (Number(startedAt) - ownTicks) * TICK_MS;
  try {
    return { startedAt: time, folder: readlinkSync(`/proc/${pid}/cwd`) };
  } catch {
    // It has ended, or is another user's.
    return { startedAt: time, folder: '/' };
  }
}
