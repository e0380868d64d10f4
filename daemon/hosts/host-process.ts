import { execFile } from 'node:child_process';
import { readlink } from 'node:fs/promises';
import { promisify } from 'node:util';

/** The hook's own process, and the shell or two that its host runs it in. */
const MAX_ANCESTORS = 4;

async function describe(pid: string) {
  const columns = ['-o', 'ppid=', '-o', 'tty=', '-o', 'args='];
  const { stdout } = await promisify(execFile)('ps', ['-ww', '-p', pid, ...columns], { timeout: 2_000 });
  const [parent = '', terminal = '', ...words] = stdout.trim().split(/\s+/);
  return { parent, terminal, line: words.join(' ') };
}

/** Only Linux can tell. */
async function isPiped(pid: string): Promise<boolean> {
  const targets = await Promise.all([0, 1].map((fd) => readlink(`/proc/${pid}/fd/${fd}`).catch(() => '/dev/tty')));
  return targets.some((target) => !/^\/dev\/(tty|pts)/.test(target));
}

/** Gemini CLI and Copilot CLI tell their hooks nothing of their mode, so this looks at the process above the hook. */
export async function isHeadless(hookPid: number, program: RegExp): Promise<boolean> {
  let pid = String(hookPid);
  for (let depth = 0; depth < MAX_ANCESTORS; depth++) {
    const { parent, terminal, line } = await describe(pid);
    if (!line.includes('goald-hook')) {
      // With --acp, an editor is at the other end of the pipes.
      if (!program.test(line) || / --(experimental-)?acp\b/.test(line)) return false;
      return / (-y?p|--prompt)([ =]|$)/.test(line) || terminal.startsWith('?') || isPiped(pid);
    }
    pid = parent;
  }
  return false;
}
