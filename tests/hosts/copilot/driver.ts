import { resolve } from 'node:path';
import { expect } from 'vitest';
import { writeFiles } from '../../support/scratch.ts';
import { chatWire } from '../support/chat-wire.ts';
import type { Driver } from '../support/driver.ts';
import { API_KEY, CLAIM, hostProgram, PROJECT, type World } from '../support/world.ts';

/** The program itself, without the script that npm starts it through. */
const COPILOT = resolve(hostProgram('copilot'), `../../@github/copilot-linux-${process.arch}/copilot`);

/** For the PATH. Copilot CLI keeps its provider's variables from hooks, so a reviewer's command must set them again. */
export const COMMAND = ['env', '$(cat ~/provider)', COPILOT];

/** Runs `copilot -p`. */
export const print = (world: World, message: string, ...flags: string[]) =>
  world.exec([COPILOT, '--allow-all-tools', ...flags, '-p', message]);

/** Opens the TUI, at its prompt. */
export async function openTui(world: World, args = ['--allow-all']) {
  const terminal = await world.terminal([COPILOT, ...args]);
  await terminal.waitFor('/ commands');
  return terminal;
}

const wire = chatWire(({ shell, write, goald, tool }, root) => {
  if (shell) return { name: 'bash', args: { command: shell, description: 'A command' } };
  // Its tool for new files refuses one that exists.
  if (write?.path === 'total.js') {
    const [old_str, new_str] = [PROJECT['total.js'], write.content];
    return { name: 'edit', args: { path: resolve(root, write.path), old_str, new_str } };
  }
  if (write) return { name: 'create', args: { path: resolve(root, write.path), file_text: write.content } };
  return goald ? { name: `goald-${goald.name}`, args: goald.args } : tool;
});

export const copilot: Driver = {
  host: 'copilot',
  wire: {
    ...wire,
    isTurn: (request) => wire.isTurn(request) && !request.text.includes('The history is being compacted'),
  },

  configure({ env, home, root, model }) {
    Object.assign(env, {
      COPILOT_OFFLINE: 'true',
      COPILOT_AUTO_UPDATE: 'false',
      // It unpacks 235 MB at its first start, so the tests share the folder.
      COPILOT_PKG_CACHE_HOME: `${process.env.GOALD_TEST_PREFIX}/copilot`,
      COPILOT_PROVIDER_BASE_URL: `${model.url}/v1`,
      COPILOT_PROVIDER_API_KEY: API_KEY,
      COPILOT_MODEL: 'gpt-4.1',
    });
    writeFiles(home, {
      '.copilot/config.json': JSON.stringify({ trustedFolders: [root] }),
      provider: `COPILOT_PROVIDER_BASE_URL=${env.COPILOT_PROVIDER_BASE_URL}`,
    });
  },

  async run(world, message) {
    const { code, out, err } = await print(world, message);
    expect(code, out + err).toBe(0);
  },

  async open(world) {
    const terminal = await openTui(world);
    return {
      send: terminal.enter,
      async interrupt() {
        await terminal.press('Escape');
        await terminal.waitFor(/esc again/i);
        await terminal.press('Escape');
        await terminal.waitFor('/ commands');
      },
    };
  },

  // It compacts in the background, so the agent must go on meanwhile.
  compaction: [CLAIM, { shell: 'true' }, { shell: 'true', usage: { input: 54_000 } }, { shell: 'sleep 1' }],
};
