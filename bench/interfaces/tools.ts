import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { TERMS } from './inputs.ts';
import type { Part } from './timer.ts';

/** Whoever calls them all must then drop the draft and lift the block. */
export const TOOLS: [string, object][] = [
  ['get_goal', {}],
  ['check_goal', {}],
  ['update_progress', { note: 'A note' }],
  ['complete_goal', {}],
  ['propose_goal', TERMS],
  ['snooze_goal', { duration: '1s', reason: 'why' }],
  ['block_goal', { reason: 'why' }],
];

export const timeMcp: Part = async (timer) => {
  const child = timer.start(['mcp']);
  const lines = createInterface(child.stdout);
  async function ask(method: string, params: object): Promise<void> {
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method, params })}\n`);
    const [line] = await once(lines, 'line');
    if (JSON.parse(line).error) throw new Error(line);
  }
  const greeting = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'bench', version: '1' } };
  try {
    await timer.record('goalctl mcp, to its first answer', () => ask('initialize', greeting));
    for (const [name, args] of TOOLS) {
      await timer.record(`MCP tool ${name}`, () => ask('tools/call', { name, arguments: args }));
    }
    await timer.project.rpc('goal.discard');
    await timer.project.rpc('goal.unblock');
  } finally {
    child.stdin.end();
  }
};
