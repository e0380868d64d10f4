import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { promisify } from 'node:util';

/** A process that has not ended. */
export interface ListedProcess {
  pid: number;
  parent: number;
  group: number;
  /** With the pid, it names one process for good, since pids are used again. */
  startedAt: string;
  commandLine(): string;
  environment(): string;
  /** The soft limit on file locks. Only Linux has one. */
  lockLimit(): string | undefined;
}

const HAS_PROC = process.platform === 'linux' && existsSync('/proc/self/stat');
const MAX_PASSES = 20;
const PS_LINE = /^ *(\d+) +(\d+) +(\d+) +(\S+) +((?:\S+ +){4}\d{4}) (.*)$/gm;

function readProc(pid: number | 'self', file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'latin1');
  } catch {
    // It has ended, or is another user's.
    return '';
  }
}

/** The soft and the hard limit on a process's file locks. */
export const lockLimitsOf = (pid: number | 'self'): string[] =>
  /^Max file locks +(\S+) +(\S+)/m.exec(readProc(pid, 'limits'))?.slice(1) ?? [];

/** The pids that there were at one time, by the steady clock. */
export interface PidList {
  pids: number[];
  at: number;
}

let latest: PidList | undefined;

function listPids(): PidList {
  latest = { at: performance.now(), pids: HAS_PROC ? readdirSync('/proc').map(Number).filter(Boolean) : [] };
  return latest;
}

/** Every pid, where that is cheap to know, and otherwise none. The list from the end of the last check will often do. */
export const recentPids = (maxAgeMs: number): PidList =>
  latest && performance.now() - latest.at < maxAgeMs ? latest : listPids();

function fromProc(pid: number): ListedProcess | undefined {
  const stat = readProc(pid, 'stat');
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const [state = '', parent, group] = fields;
  // A zombie's files and ports stay open until its last thread has ended.
  if (!stat || (/[ZX]/.test(state) && Number(fields[17]) <= 1)) return undefined;
  return {
    pid,
    parent: Number(parent),
    group: Number(group),
    startedAt: fields[19] ?? '',
    commandLine: () => readProc(pid, 'cmdline').replaceAll('\0', ' '),
    environment: () => readProc(pid, 'environ'),
    lockLimit: () => lockLimitsOf(pid)[0],
  };
}

/** Lists again until no pid is new, since a process may fork and exit between the listing and the reading. */
function listFromProc(skipped: Iterable<number>): ListedProcess[] {
  const seen = new Set(skipped);
  const listed: ListedProcess[] = [];
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const pids = listPids().pids.filter((pid) => !seen.has(pid));
    if (pids.length === 0) break;
    for (const pid of pids) seen.add(pid);
    listed.push(...pids.flatMap((pid) => fromProc(pid) ?? []));
  }
  return listed;
}

/** `ps` prints the environment after the command line, with nothing to tell the two apart. */
export function parsePs(text: string): ListedProcess[] {
  return [...text.matchAll(PS_LINE)]
    .filter((fields) => !fields[4]?.startsWith('Z'))
    .map(([, pid, parent, group, , startedAt = '', rest = '']) => ({
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      startedAt,
      commandLine: () => rest.replace(/ [A-Z_]\w*=.*/, '').trim(),
      environment: () => rest,
      lockLimit: () => undefined,
    }));
}

/** The running processes. Those in `uninteresting` may be left out. */
export async function listProcesses(uninteresting: Iterable<number> = []): Promise<ListedProcess[]> {
  if (HAS_PROC) return listFromProc(uninteresting);
  const args = ['-xwwE', '-o', 'pid=,ppid=,pgid=,stat=,lstart=,command='];
  const { stdout } = await promisify(execFile)('/bin/ps', args, { env: { LC_ALL: 'C' }, maxBuffer: 2 ** 28 });
  return parsePs(stdout);
}

/** When a process began, in epoch milliseconds, and in which folder it runs, where the system tells that. */
export function originOf({ pid, startedAt }: ListedProcess): { startedAt: number; folder?: string } {
  if (!HAS_PROC) return { startedAt: Date.parse(startedAt) };
  // Linux counts a process's start in hundredths of a second since the machine booted.
  const time = performance.timeOrigin + (Number(startedAt) - Number(fromProc(process.pid)?.startedAt)) * 10;
  try {
    return { startedAt: time, folder: readlinkSync(`/proc/${pid}/cwd`) };
  } catch {
    // It has ended, or is another user's.
    return { startedAt: time, folder: '/' };
  }
}
