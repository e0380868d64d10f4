import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { type Run, textFlag } from '../commands/command.ts';
import { hostNamed } from '../setup/host-name.ts';
import { createMcpServer } from './server.ts';

/** For calls that were read just before the end of input. An open dialog or a slow check is not waited for. */
const GRACE_MS = 5_000;

/** Serves the tools on stdin and stdout until the host hangs up. */
export const mcp: Run = async ({ connection: { env, caller }, cwd, flags }) => {
  const named = textFlag(flags, 'host');
  const host = named === undefined ? caller.host : hostNamed(named);
  // The SDK drops the calls under way when its input ends, so it never sees the end.
  const transport = new StdioServerTransport(process.stdin.pipe(new PassThrough(), { end: false }));
  // The launcher ends in `exec`, so the parent is the host.
  serveStdio(() => createMcpServer({ host, pid: process.ppid, cwd, env }), { transport });
  await once(process.stdin, 'end');
  await Promise.race([
    once(process, 'beforeExit'),
    once(process.stdout, 'close'),
    delay(GRACE_MS, null, { ref: false }),
  ]);
  return { text: '', json: undefined };
};
