import { expect } from 'vitest';
import { writeFiles } from '../../support/scratch.ts';
import { chatWire } from '../support/chat-wire.ts';
import type { Driver } from '../support/driver.ts';
import { API_KEY, hostProgram, type World } from '../support/world.ts';

export const PI = [hostProgram('node'), hostProgram('pi')];

/** Runs `pi -p`. Each argument that is no flag is a prompt of its own. */
export const print = (world: World, ...args: string[]) => world.exec([...PI, '-p', ...args]);

/** Opens the TUI, at its prompt. */
export async function openTui(world: World, ...args: string[]) {
  const terminal = await world.terminal([...PI, ...args]);
  await terminal.waitFor('goald.js');
  /** What is pinned under the conversation: from the last blank line down to the editor. */
  const widgetOf = (screen: string) =>
    screen
      .split(/\n─{20}/)
      .at(-3)
      ?.split(/\n\s*\n/)
      .at(-1) ?? '';
  return {
    ...terminal,
    widgetShows: (text: string) =>
      terminal.waitUntil((screen) => widgetOf(screen).includes(text), `${text} in the widget`),
    /** Types a command, and waits for its answer. */
    async command(line: string, answer: string | RegExp) {
      await terminal.enter(line);
      return terminal.waitFor(answer);
    },
    async choose(option: 'Start' | 'Edit' | 'Cancel' | 'Yes' | 'No') {
      await terminal.waitFor(/→ (Start|Yes)/);
      await terminal.press(...Array({ Start: 0, Yes: 0, Edit: 1, No: 1, Cancel: 2 }[option]).fill('Down'), 'Enter');
    },
  };
}

export const pi: Driver = {
  host: 'pi',
  wire: chatWire(({ shell, write, goald, tool }) =>
    shell ? { name: 'bash', args: { command: shell } } : write ? { name: 'write', args: write } : (goald ?? tool),
  ),

  configure({ env, home, root, model }) {
    Object.assign(env, { PI_OFFLINE: '1', PI_SKIP_VERSION_CHECK: '1', PI_TELEMETRY: '0' });
    const models = [{ id: 'scripted', contextWindow: 100_000 }];
    const provider = { baseUrl: `${model.url}/v1`, api: 'openai-completions', apiKey: API_KEY, models };
    writeFiles(`${home}/.pi/agent`, {
      'models.json': JSON.stringify({ providers: { local: provider } }),
      'trust.json': JSON.stringify({ [root]: true }),
      'settings.json': JSON.stringify({
        ...{ defaultProvider: 'local', defaultModel: 'scripted' },
        ...{ retry: { maxRetries: 1, baseDelayMs: 50 }, compaction: { keepRecentTokens: 1 } },
      }),
    });
  },

  async run(world, message) {
    const { code, out, err } = await print(world, message);
    expect(code, out + err).toBe(0);
    expect(err).not.toContain('Extension error');
  },

  async open(world) {
    const terminal = await openTui(world);
    return {
      send: terminal.enter,
      async interrupt() {
        await terminal.press('Escape');
        await terminal.waitFor(/aborted/i);
      },
    };
  },

  compaction: [{ shell: 'ls' }, { shell: 'cat total.js', usage: { input: 99_000 } }],
};
