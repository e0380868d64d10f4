import { createInterface } from 'node:readline';
import { expect } from 'vitest';
import { writeFiles } from '../../support/scratch.ts';
import type { Driver } from '../support/driver.ts';
import { sessionIn } from '../support/terminal.ts';
import { API_KEY, hostProgram, openWorld, type StartOptions, type World, type WorldOptions } from '../support/world.ts';
import { responsesWire } from './wire.ts';

export const CODEX = hostProgram('codex');
/** The footer under the TUI's prompt. */
export const PROMPT = /gpt-5\.5 \w+ ·/i;

export const openCodex = (options?: WorldOptions) => openWorld(codex, options);

export async function withGoal(options?: WorldOptions, ...flags: string[]) {
  const world = await openCodex(options);
  await world.setGoal(...flags);
  return world;
}

/** Runs `codex exec`. */
export const exec = (world: World, message: string, args: string[] = [], more?: StartOptions) =>
  world.exec([CODEX, 'exec', ...args, message], more);

/** Opens the TUI, at its prompt. */
export async function openTui(world: World, args: string[] = [], more?: StartOptions) {
  const terminal = await world.terminal([CODEX, ...args], more);
  await terminal.waitFor(PROMPT);
  return terminal;
}

/** Does what the user does with "Trust all and continue". */
export async function trustHooks(world: World): Promise<void> {
  const { child, done } = world.start([CODEX, 'app-server']);
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  async function call(method: string, params: object) {
    child.stdin.write(`${JSON.stringify({ id: method, method, params })}\n`);
    for (;;) {
      const { id, result, error } = JSON.parse((await lines.next()).value);
      expect(error).toBeUndefined();
      if (id === method) return result;
    }
  }
  await call('initialize', { clientInfo: { name: 'test', version: '0' } });
  const [{ hooks }] = (await call('hooks/list', { cwds: [world.root] })).data;
  const value = Object.fromEntries(hooks.map(({ key, currentHash }: any) => [key, { trusted_hash: currentHash }]));
  await call('config/batchWrite', { edits: [{ keyPath: 'hooks.state', value, mergeStrategy: 'upsert' }] });
  child.stdin.end();
  await done;
}

export function configure({ env, home, root, model }: World, { trusted = true } = {}): void {
  env.SCRIPTED_KEY = API_KEY;
  const settings = `model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
notice.model_migrations = { "gpt-5.5" = "gpt-6-sol" }
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false, daemon_updates = false }

[model_providers.scripted]
name = "scripted"
base_url = "${model.url}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 2
`;
  const trust = `\n[projects."${root}"]\ntrust_level = "trusted"\n`;
  writeFiles(home, { '.codex/config.toml': trusted ? settings + trust : settings });
}

export const codex: Driver = {
  host: 'codex',
  wire: responsesWire,
  configure,
  afterInit: trustHooks,

  async run(world, message) {
    const { code, out, err } = await exec(world, message);
    expect(code, out + err).toBe(0);
  },

  open: async (world) => sessionIn(await openTui(world), /interrupted/i),

  compaction: [{ shell: 'ls', usage: { input: 260_000 } }],
};
