// What a process uses.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { textIn } from '../shared/project/git-folders.ts';

export const IDLE_MS = 20_000;

const ps = (field: string, pid: number) =>
  execFileSync('ps', ['-o', `${field}=`, '-p', String(pid)], { encoding: 'utf8' });
export const megabytesOf = (pid: number) => Number(ps('rss', pid)) / 1024;

/** On Linux, from the scheduler's count in nanoseconds of the main thread. */
export const cpuMsOf = (pid: number) => Number(readFileSync(`/proc/${pid}/schedstat`, 'utf8').split(' ')[0]) / 1e6;

/** On Linux, what the process shares with no other. */
export function privateMegabytesOf(pid: number): number {
  const sizes = readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8').matchAll(/^Private_(?:Clean|Dirty): +(\d+) kB/gm);
  return [...sizes].reduce((sum, [, kilobytes]) => sum + Number(kilobytes), 0) / 1024;
}

export async function bareMegabytes(): Promise<number> {
  const child = spawn(process.execPath, ['-e', 'console.log(); setTimeout(() => {}, 1e4)'], { env: {} });
  await once(child.stdout, 'data');
  const megabytes = megabytesOf(child.pid as number);
  child.kill();
  return megabytes;
}

/** On Linux: of all its threads, and of the children that have ended. The kernel counts in hundredths of a second. */
export function totalCpuMsOf(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').replace(/.*\) /s, '').split(' ');
  return fields.slice(11, 15).reduce((sum, ticks) => sum + 10 * Number(ticks), 0);
}

/** On Linux: its resident size, and what its children add. A child shares Node's own program with it. */
export function totalMegabytesOf(pid: number): number {
  const size = (each: number | string, name: string) =>
    Number(new RegExp(`${name}:\\s*(\\d+)`).exec(textIn(`/proc/${each}/status`))?.[1] ?? 0) / 1024;
  // A child that has yet to start its own program only seems to hold its parent's memory.
  const isStarted = (child: string) => textIn(`/proc/${child}/cmdline`) !== textIn(`/proc/${pid}/cmdline`);
  const children = textIn(`/proc/${pid}/task/${pid}/children`).match(/\d+/g) ?? [];
  return children.filter(isStarted).reduce((sum, child) => sum + size(child, 'RssAnon'), size(pid, 'VmRSS'));
}
