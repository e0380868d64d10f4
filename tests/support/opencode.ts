import { onTestFinished } from 'vitest';
import { createHooks } from '../../hooks/opencode/hooks.ts';
import type { Project } from './project.ts';

export const MODEL = { providerID: 'some', modelID: 'model', variant: 'high' };
export const TITLE_PROMPT = 'You name conversations.';

/** The plugin, called in the order in which OpenCode calls it. tests/hosts runs it in the real one. */
export function openOpenCode(
  { root, env }: Project,
  { isOneShot = false, load = createHooks, atEnd = onTestFinished } = {},
) {
  const parents = new Map<string, string | undefined>();
  const stored = new Map<string, any[]>();
  const seen = { toasts: [] as string[], continuations: [] as any[], terminal: '' };
  let count = 0;

  /** Gives the message's parts, or undefined if the plugin kept it from the model. */
  async function store(sessionID: string, { parts, ...more }: any) {
    const id = `msg_${++count}`;
    const message = { role: 'user', id, sessionID, time: { created: count }, agent: 'build', model: MODEL, ...more };
    const isTaken = await hooks['chat.message']({ sessionID }, { message, parts }).then(
      () => true,
      () => false,
    );
    if (isTaken) stored.get(sessionID).push({ info: message, parts });
    return isTaken ? parts : undefined;
  }

  const client = {
    app: { agents: async () => ({ data: [{ name: 'title', prompt: TITLE_PROMPT }, { name: 'build' }] }) },
    tui: { showToast: async ({ body }) => seen.toasts.push(body.message) },
    session: {
      async get({ path: { id } }) {
        if (!parents.has(id)) throw new Error('no such session');
        return { data: { id, parentID: parents.get(id) } };
      },
      messages: async ({ path }) => ({ data: stored.get(path.id) }),
      prompt: ({ path, body }) => store(path.id, body),
      promptAsync: async ({ path, body }) => seen.continuations.push(body) && store(path.id, body),
    },
  };
  const write = (text: string) => (seen.terminal += text);
  const hooks = load({ client, directory: root, env, pid: process.pid, isOneShot, write });
  atEnd(hooks.dispose);

  function session(sessionID: string, parentID?: string) {
    parents.set(sessionID, parentID);
    stored.set(sessionID, []);
    const emit = (type: string, properties: object = {}) =>
      hooks.event({ event: { type, properties: { sessionID, ...properties } } as any });
    const status = (type: string) => emit('session.status', { status: { type } });
    function reply(more: object = {}) {
      const tokens = { input: 100, output: 10, reasoning: 5, cache: { read: 9_000, write: 1 } };
      const time = { created: ++count, completed: count };
      const info = { role: 'assistant', id: `msg_${count}`, sessionID, mode: 'build', finish: 'stop', time, tokens };
      return emit('message.updated', { info: { ...info, ...more } });
    }
    const textsOf = (parts: any[] | undefined, kind: string) =>
      parts?.flatMap((part) => (part[kind] ? part.text : [])).join('\n');
    return {
      id: sessionID,
      emit,
      status,
      reply,
      /** Gives what goald adds for the model. */
      async say(text: string, more: object = {}) {
        const parts = await store(sessionID, { parts: [{ type: 'text', text }], ...more });
        await status('busy');
        return textsOf(parts, 'synthetic');
      },
      /** Gives the prompt, if the command starts a turn. */
      async command(command: string, line: string) {
        const parts = [{ type: 'text', text: line }];
        await hooks['command.execute.before']({ command, sessionID, arguments: line }, { parts });
        return textsOf(await store(sessionID, { parts }), 'synthetic');
      },
      /** The model ends its turn. Resolves once goald has answered. */
      async finish(more?: object) {
        await status('busy');
        await reply(more);
        await status('idle');
      },
      /** Gives the tool's output as the model sees it. */
      async useTool(tool: string, args: Record<string, unknown>, effect?: () => unknown) {
        const call = { tool, sessionID, callID: `call_${++count}` };
        await hooks['tool.execute.before'](call, { args });
        await effect?.();
        const result = { output: 'done' };
        await hooks['tool.execute.after']({ ...call, args }, result);
        return result.output;
      },
      async system(prompt = 'You write code.') {
        const output = { system: [prompt] };
        await hooks['experimental.chat.system.transform']({ sessionID }, output);
        return output.system.slice(1).join();
      },
      /** What goald has written for the user alone. */
      shown: () =>
        textsOf(
          stored.get(sessionID).flatMap(({ parts }) => parts),
          'ignored',
        ),
    };
  }

  return { hooks, client, seen, session };
}
