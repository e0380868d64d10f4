// Usage: plugin-host.ts pi|opencode, in a project. It stands in for the host, and sends each time to its parent.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { compileFunction } from 'node:vm';
import { openOpenCode } from '../../tests/support/opencode.ts';
import { openPi } from '../../tests/support/pi.ts';
import { time } from '../measure.ts';
import { program } from '../project.ts';
import { TOOLS } from './tools.ts';

const [, , host] = process.argv;
const project: any = { root: process.cwd(), env: process.env };
const atEnd = () => {};

async function record<Value>(name: string, work: () => Value): Promise<Awaited<Value>> {
  let value: unknown;
  process.send?.([`${host} ${name}`, await time(async () => (value = await work()))]);
  return value as Awaited<Value>;
}

/** Past tsx, which would compile the bundle again. */
function load(file: string) {
  const module = { exports: {} as any };
  const names = ['module', 'exports', 'require', '__filename', '__dirname'];
  compileFunction(readFileSync(file, 'utf8'), names)(module, module.exports, createRequire(file), file, dirname(file));
  return module.exports;
}

function requireHold(hold: unknown): void {
  if (!hold) throw new Error(`${host} did not hold the agent.`);
}

async function timePi({ activate }: any): Promise<void> {
  const pi = await record('session_start', () => openPi(project, { load: activate, atEnd }));
  await record('a prompt', () => pi.prompt());
  await record('context_with_system', () => pi.request());
  const call = { toolCallId: 'call', toolName: 'bash', input: { command: 'touch ../file' } };
  await record('tool_call', () => pi.emit('tool_call', call));
  await record('tool_execution_end', () => pi.emit('tool_execution_end', call));
  const usage = { input: 100, output: 10, cacheWrite: 0 };
  await record('message_end', () => pi.emit('message_end', { message: { usage } }));
  await record('turn_end, after a tool', () => pi.endTurn({ toolResults: [{}] }));
  await record('session_compact', () => pi.emit('session_compact', { compactionEntry: { usage } }));
  requireHold(await record('a stop', () => pi.stop()));
  await record('/goal status', () => pi.slash('status'));
  await record('/goal completions', () => pi.complete('s'));
  await record('/tree', () => pi.goTo([]));
  for (const [name, args] of TOOLS) await record(`tool ${name}`, () => pi.tool(name, args));
  await pi.slash('unblock');
  await record('session_shutdown', () => pi.emit('session_shutdown', { reason: 'quit' }));
}

async function timeOpenCode(plugin: any): Promise<void> {
  const {
    hooks,
    seen,
    session: open,
  } = openOpenCode(project, { load: (given) => plugin.load(given, process.execPath), atEnd });
  const session = open('bench-opencode');
  await record('chat.message, the first', () => session.say('Get to work'));
  await record('system.transform', () => session.system());
  const messages = [{ info: { role: 'user', id: 'first', sessionID: session.id }, parts: [] }];
  await record('messages.transform', () => hooks['experimental.chat.messages.transform']({}, { messages } as any));
  await record('tool.execute, before and after', () => session.useTool('bash', { command: 'touch ../file' }));
  await record('shell.env', () => hooks['shell.env']({ sessionID: session.id }, { env: {} }));
  await record('message.updated', () => session.reply({ finish: 'tool-calls' }));
  await record('a stop', () => session.finish());
  requireHold(seen.continuations.length);
  await record('chat.message', () => session.say('Carry on'));
  await record('/goal status', () => session.command('goal', 'status'));
  const context = { sessionID: session.id, abort: new AbortController().signal };
  for (const [name, args] of TOOLS) await record(`tool ${name}`, () => hooks.tool[name]?.execute(args, context));
  for (const line of ['cancel', 'unblock']) await session.command('goal', line);
  await record('dispose', () => hooks.dispose());
}

const plugin = await record('loading the plugin', () => load(program(`${host}-plugin`)));
await (host === 'pi' ? timePi : timeOpenCode)(plugin);
process.disconnect?.();
