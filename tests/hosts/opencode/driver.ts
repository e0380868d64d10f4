import { resolve } from 'node:path';
import { eventually, writeFiles } from '../../support/scratch.ts';
import { chatWire } from '../support/chat-wire.ts';
import type { Driver } from '../support/driver.ts';
import { API_KEY, hostProgram, type World } from '../support/world.ts';

export const OPENCODE = hostProgram('opencode');

const TURNED_OFF = ['AUTOUPDATE', 'MODELS_FETCH', 'LSP_DOWNLOAD', 'DEFAULT_PLUGINS', 'CLAUDE_CODE', 'EXTERNAL_SKILLS'];
const limit = { context: 100_000, output: 4_000 };

/**
 * Otherwise OpenCode tries to install its plugin package into each config folder,
 * under a lock that a quick exit leaves.
 */
const dependencies = { '@opencode-ai/plugin': '*' };
const LOOKS_INSTALLED = {
  'package.json': JSON.stringify({ dependencies }),
  'package-lock.json': JSON.stringify({ lockfileVersion: 3, packages: { '': { dependencies } } }),
  'node_modules/.keep': '',
};

/** `opencode serve`, until the test ends. */
export async function serve(world: World) {
  const server = world.start([OPENCODE, 'serve', '--hostname', '127.0.0.1', '--port', '0']);
  const url = await eventually(() => /http:\/\/127\.0\.0\.1:\d+/.exec(server.output.out)?.[0]);

  async function api(method: string, path: string, body?: object) {
    const headers = { 'content-type': 'application/json' };
    const response = await fetch(url + path, { method, headers, body: body && JSON.stringify(body) });
    return JSON.parse((await response.text()) || 'null');
  }

  function sessionAt(id: string) {
    const post = (action: string, body: object = {}) => api('POST', `/session/${id}/${action}`, body);
    const messages = () => api('GET', `/session/${id}/message`);
    const prompt = (text: string, more: object = {}) => ({ parts: [{ type: 'text', text }], ...more });
    return {
      id,
      post,
      messages,
      send: (text: string, more?: object) => post('prompt_async', prompt(text, more)),
      /** Resolves at the turn's idle. */
      ask: (text: string, more?: object) => post('message', prompt(text, more)),
      goal: (line: string, more?: object) => post('command', { command: 'goal', arguments: line, ...more }),
      interrupt: () => post('abort'),
      idle: () => eventually(async () => !(await api('GET', '/session/status'))[id]),
      /** What goald has written for the user alone. */
      shown: async (): Promise<string> =>
        (await messages()).flatMap(({ parts }) => parts.flatMap((part) => (part.ignored ? part.text : []))).join('\n'),
    };
  }

  return { ...server, url, api, sessionAt, session: async () => sessionAt((await api('POST', '/session', {})).id) };
}

/** Opens the TUI, at its prompt. */
export async function openTui(world: World) {
  const terminal = await world.terminal([OPENCODE]);
  await terminal.waitFor('Ask anything');
  await terminal.waitFor('Scripted');
  return terminal;
}

export const opencode: Driver = {
  host: 'opencode',

  wire: chatWire(({ shell, write, goald, tool }, root) => {
    if (shell) return { name: 'bash', args: { command: shell } };
    if (write) return { name: 'write', args: { filePath: resolve(root, write.path), content: write.content } };
    return goald ?? tool;
  }),

  configure({ env, home, root, model }) {
    for (const folder of [`${home}/.config/opencode`, `${root}/.opencode`]) writeFiles(folder, LOOKS_INSTALLED);
    Object.assign(env, { npm_config_offline: 'true', PWD: root });
    for (const name of TURNED_OFF) env[`OPENCODE_DISABLE_${name}`] = '1';
    const scripted = {
      name: 'Scripted',
      npm: '@ai-sdk/openai-compatible',
      options: { baseURL: `${model.url}/v1`, apiKey: API_KEY },
      // A model with such a name gets apply_patch in place of edit and write.
      models: { usual: { limit }, 'gpt-5-scripted': { limit } },
    };
    const config = {
      provider: { scripted },
      enabled_providers: ['scripted'],
      model: 'scripted/usual',
      small_model: 'scripted/usual',
      share: 'disabled',
      snapshot: false,
    };
    writeFiles(home, { '.config/opencode/opencode.json': JSON.stringify(config) });
  },

  async run(world, message) {
    const session = await (await serve(world)).session();
    await session.ask(message);
    await world.exec(['goalctl', 'wait']);
    await session.idle();
  },

  runHeadless: async (world, message) => world.exec([OPENCODE, 'run', '--attach', (await serve(world)).url, message]),

  open: async (world) => (await serve(world)).session(),

  compaction: [{ shell: 'ls' }, { shell: 'cat total.js', usage: { input: 99_000 } }],
};
