import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { BUILD } from '../../shared/rpc/protocol.ts';
import type { InstallTarget } from './host-setup.ts';

const ANSWER_MS = 20_000;

/** The project as Codex itself sees it. Its rules for trust and its hashes of hooks are its own, so it is asked. */
export interface CodexView {
  hooks: {
    key: string;
    source: string;
    currentHash: string;
    command?: string;
    enabled: boolean;
    trustStatus: string;
  }[];
  config: { features?: { hooks?: boolean }; mcp_servers?: Record<string, { enabled?: boolean }> };
  layers: { name: { type: string }; disabledReason?: string | null }[];
}

/** Starts a private `codex app-server`, which runs no hook and no model for these questions. */
export async function askCodex(
  program: string,
  { paths: { root: cwd }, env }: InstallTarget,
  flags: string[] = [],
): Promise<CodexView> {
  const server = spawn(program, [...flags, 'app-server'], { cwd, env, stdio: ['pipe', 'pipe', 'ignore'] });
  const reader = createInterface({ input: server.stdout });
  const lines = reader[Symbol.asyncIterator]();
  const giveUp = () => reader.close();
  const timer = setTimeout(giveUp, ANSWER_MS);
  server.on('error', giveUp).stdin.on('error', giveUp);

  async function ask(method: string, params: object) {
    server.stdin.write(`${JSON.stringify({ id: method, method, params })}\n`);
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      const { id, result, error } = JSON.parse(line.value);
      if (id === method && error) throw new Error(error.message);
      if (id === method) return result;
    }
    throw new Error('`codex app-server` did not answer');
  }

  try {
    await ask('initialize', { clientInfo: { name: 'goald', version: BUILD } });
    const { config, layers } = await ask('config/read', { cwd, includeLayers: true });
    const { data } = await ask('hooks/list', { cwds: [cwd] });
    return { config, layers, hooks: data[0].hooks };
  } finally {
    clearTimeout(timer);
    server.stdin.end();
    server.kill();
  }
}
