import { expect } from 'vitest';
import { eventually, writeFiles } from '../../support/scratch.ts';
import { chatWire } from '../support/chat-wire.ts';
import type { Driver } from '../support/driver.ts';
import type { ModelRequest, Turn } from '../support/model.ts';
import { sessionIn } from '../support/terminal.ts';
import { API_KEY, hostProgram, type World } from '../support/world.ts';

export const PI = [hostProgram('node'), hostProgram('pi')];

/** Runs `pi -p`. Each argument that is no flag is a prompt of its own. */
export const print = (world: World, ...args: string[]) => world.exec([...PI, '-p', ...args]);

/** The lines just above the editor's upper rule. A blank one parts them from the conversation. */
function widgetOf(screen: string): string {
  const above = screen.split(/^──.*$/m).at(-3) ?? '';
  return above.split(/^ *\n/m).at(-1);
}

/** Opens the TUI, at its prompt. */
export async function openTui(world: World, ...args: string[]) {
  const terminal = await world.terminal([...PI, ...args]);
  await terminal.waitFor('goald.js');
  return {
    ...terminal,
    widgetShows: (text: string) =>
      terminal.waitUntil((screen) => widgetOf(screen).includes(text), `${text} in the widget`),
    widgetGoes: () => terminal.waitUntil((screen) => widgetOf(screen) === '', 'no widget'),
    idle: () => terminal.waitUntil((screen) => !/^──.*(Working|Checking)/m.test(screen), 'Pi at rest'),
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

/** Starts `pi --mode rpc`, and gathers what it writes. */
export function openRpc(world: World, ...args: string[]) {
  const { child, output, done } = world.start([...PI, '--mode', 'rpc', ...args]);
  const lines = () =>
    output.out
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  const send = (command: object) => void child.stdin.write(`${JSON.stringify(command)}\n`);
  const next = (wanted: (line: any) => unknown) => eventually(() => lines().find(wanted));
  let requests = 0;
  return {
    child,
    done,
    lines,
    send,
    next,
    async request(command: object) {
      const id = `request-${++requests}`;
      send({ id, ...command });
      return next((line) => line.id === id);
    },
  };
}

export const propose = (statement: string, check = 'npm test'): Turn => ({
  goald: {
    name: 'propose_goal',
    args: { statement, criteria: [{ description: 'Tests pass', verify_command: check }] },
  },
});

export const systemPrompt = ({ body }: ModelRequest): string => body.messages[0].content;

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
        defaultProvider: 'local',
        defaultModel: 'scripted',
        retry: { maxRetries: 1, baseDelayMs: 50 },
        compaction: { keepRecentTokens: 1 },
      }),
    });
  },

  async run(world, message) {
    const { code, out, err } = await print(world, message);
    expect(code, out + err).toBe(0);
    expect(err).not.toContain('Extension error');
  },

  open: async (world) => sessionIn(await openTui(world), /aborted/i),

  compaction: [{ shell: 'ls' }, { shell: 'cat total.js', usage: { input: 99_000 } }],
};
