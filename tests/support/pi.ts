import { onTestFinished } from 'vitest';
import { activate } from '../../hooks/pi/plugin.ts';
import type { Project } from './project.ts';

class Text {
  constructor(readonly text: string) {}
  render = () => this.text.split('\n');
}

const theme = { fg: (colour: string, text: string) => `{${colour}}${text}`, bold: (text: string) => text };
const tui: any = { Text, truncateToWidth: (text: string, width: number) => text.slice(0, width) };

/** The extension in the test's process, behind a stand-in for Pi. tests/hosts/pi runs it in the real one. */
export async function openPi(
  project: Project,
  {
    id = 'first',
    mode = 'tui',
    version = '1.11.0',
    branch = [] as any[],
    load = activate,
    atEnd = onTestFinished,
  } = {},
) {
  const handlers: [string, (event: object, ctx: object) => any][] = [];
  const tools = new Map<string, any>();
  let command: any;
  const seen = { notices: [] as string[], asked: [] as string[], out: '', err: '', turns: [] as string[] };
  const pi = {
    seen,
    branch,
    theme,
    tools,
    failed: false,
    isPending: false,
    widget: undefined as string[] | undefined,
    /** What the user will do in each dialog. A function gets the editor's text. */
    answers: [] as unknown[],
    ctx: {} as any,

    async emit(name: string, event: object = {}) {
      const results = [];
      for (const [each, handler] of handlers) if (each === name) results.push(await handler(event, pi.ctx));
      return results.filter(Boolean);
    },
    complete: (typed: string) => command.getArgumentCompletions(typed).map(({ value }: any) => value),
    async slash(line: string) {
      await command.handler(line, pi.ctx);
      return seen.notices.at(-1);
    },
    tool: (name: string, args: object = {}) => tools.get(name).execute('call', args, undefined, undefined, pi.ctx),
    /** The user's message, up to the first request. Gives the system prompt's sections. */
    async prompt(text = 'Carry on') {
      await pi.emit('input', { text, source: 'interactive' });
      const systemPromptOptions = { sections: {} as Record<string, string> };
      for (const { message } of await pi.emit('before_agent_start', { messageType: 'user', systemPromptOptions })) {
        if (message) pi.branch.push({ type: 'custom_message', ...message });
      }
      await pi.emit('turn_start');
      return systemPromptOptions.sections;
    },
    /** What the model would be sent now, as text. */
    async request() {
      const said = pi.branch.flatMap(({ type, ...rest }) =>
        type === 'custom_message' ? { role: 'custom', ...rest } : [],
      );
      const system = [
        { role: 'system', sections: {} },
        { role: 'system', sections: { goald: 'Old terms' } },
      ];
      const [{ messages }] = await pi.emit('context_with_system', { messages: [...system, ...said] });
      return messages.flatMap(({ content, sections }: any) => content ?? Object.values(sections)).join('\n');
    },
    async boundary(name: string, event: object = {}) {
      const state = { outcome: 'completed', entries: [], continue: false, context: { pendingMessages: [] } };
      const [result] = await pi.emit(name, { ...state, ...event });
      pi.branch.push(...(result?.entries ?? []));
      return result?.continue ? (result.entries.at(-1).content as string) : undefined;
    },
    endTurn: (event: object = {}) =>
      pi.boundary('turn_end', { toolResults: [], message: { content: [{ text: 'Done.' }] }, ...event }),
    settle: (event?: object) => pi.boundary('agent_before_settle', event),
    /** The model ends its turn. Gives the hold, if Pi is made to go on. */
    async stop() {
      await pi.emit('turn_start');
      await pi.endTurn();
      return pi.settle();
    },
    /** `/tree`. Gives the branch that was left. */
    async goTo(entries: any[]) {
      await pi.emit('session_before_tree');
      const left = pi.branch;
      pi.branch = [...entries];
      await pi.emit('session_tree');
      await new Promise((resolve) => setTimeout(resolve));
      return left;
    },
  };

  async function dialog(title: string, text?: unknown) {
    seen.asked.push(`${title}\n${text}`);
    const answer = pi.answers.shift();
    return typeof answer === 'function' ? answer(text) : answer;
  }
  pi.ctx = {
    mode,
    hasUI: mode === 'tui' || mode === 'rpc',
    cwd: project.root,
    sessionManager: { getSessionId: () => id, getBranch: () => pi.branch },
    isIdle: () => false,
    hasPendingMessages: () => pi.isPending,
    waitForIdle: async () => {},
    ui: {
      theme,
      select: dialog,
      confirm: dialog,
      editor: dialog,
      setWorkingMessage() {},
      onTerminalInput() {},
      notify: (text: string) => seen.notices.push(text),
      setWidget(_key: string, content: any) {
        pi.widget = typeof content === 'function' ? content(tui, theme).render(200) : content;
      },
    },
  };
  const api: any = {
    on: (name: string, handler: any) => handlers.push([name, handler]),
    registerTool: (tool: any) => tools.set(tool.name, tool),
    registerCommand: (_name: string, given: object) => (command = given),
    sendMessage: ({ content }: any) => seen.turns.push(content),
    appendEntry: (customType: string, data: unknown) => pi.branch.push({ type: 'custom', customType, data }),
  };
  load(api, {
    tui,
    version,
    env: project.env,
    fail: () => (pi.failed = true),
    out: (text) => (seen.out += text),
    err: (text) => (seen.err += text),
  });
  await pi.emit('session_start', { reason: 'startup' });
  atEnd(async () => void (await pi.emit('session_shutdown', { reason: 'reload' })));
  return pi;
}
