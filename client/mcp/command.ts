import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { type Run, textFlag } from '../commands/command.ts';
import { hostNamed } from '../setup/host-name.ts';
import { createMcpServer } from './server.ts';

/** For calls that were read just before the end of input. An open dialog or a slow check is not waited for. */
const GRACE_MS = 5_000;

/** Serves the tools on stdin and stdout until the host hangs up. */
export const mcp: Run = async ({ connection: { env, caller }, cwd, flags }) => {
  const named = textFlag(flags, 'host');
  const host = named === undefined ? caller.host : hostNamed(named);
  // The launcher ends in `exec`, so the parent is the host.
  await createMcpServer({ host, pid: process.ppid, cwd, env }).connect(new StdioServerTransport());
  await once(process.stdin, 'end');
  await Promise.race([
    once(process, 'beforeExit'),
    once(process.stdout, 'close'),
    delay(GRACE_MS, null, { ref: false }),
  ]);
  return { text: '', json: undefined };
};
