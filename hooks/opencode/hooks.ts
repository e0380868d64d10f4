import { connectionOf } from '../../client/connection/session.ts';
import { callTool, TOOLS } from '../../client/mcp/tools.ts';
import { messageOf } from '../../shared/errors.ts';
import { isRewritable, startTool } from '../rewriting.ts';
import { commandIn } from '../tool-text.ts';
import type { Config, Hooks, ToolDefinition } from './api.ts';
import { onEvent } from './events.ts';
import type { Host } from './host.ts';
import { onMessage, Refusal } from './messages.ts';
import { typedCommand } from './parts.ts';
import { mayRewrite } from './permissions.ts';
import { toast } from './screen.ts';
import { Sessions } from './sessions.ts';
import { toolOf } from './tool-calls.ts';

const COMMAND = {
  description: 'Set, show or steer the goal that goald holds the agent to',
  // With a placeholder that nothing fills, OpenCode leaves the typed words alone, and runs no !`command` among them.
  template: '$99999',
  subtask: false,
};

/** OpenCode's own agents, whose requests carry the session's id too. */
const HOUSEKEEPERS = ['title', 'summary', 'compaction'];

export function createHooks(host: Host): Hooks {
  const sessions = new Sessions(host);
  let housekeeping: string[] | undefined;
  let settings: Config = {};
  let isDisposed = false;

  /** A fault in goald must not break the user's turn. */
  const harmless =
    <Args extends unknown[]>(hook: (...args: Args) => Promise<unknown>) =>
    async (...args: Args) => {
      try {
        if (!isDisposed) await hook(...args);
      } catch (error) {
        if (error instanceof Refusal) throw error;
        await toast(host, `goald failed, and holds nobody meanwhile: ${messageOf(error)}`, ['fault']);
      }
    };

  async function isHousekeeping([prompt = '']: string[]): Promise<boolean> {
    housekeeping ??= (await host.client.app.agents()).data?.flatMap(
      (agent) => (HOUSEKEEPERS.includes(agent.name) && agent.prompt) || [],
    );
    return !!housekeeping?.some((start) => prompt.startsWith(start));
  }

  const tools = TOOLS.map(({ name, description, inputSchema }): [string, ToolDefinition] => [
    name,
    {
      description,
      args: inputSchema.properties,
      async execute(args, { sessionID, abort }) {
        const { session } = await sessions.find(sessionID);
        const { text, status } = await callTool(connectionOf(session.identity, 'tool'), name, args, abort);
        if (status === 'error') throw new Refusal(text);
        return text;
      },
    },
  ]);

  return {
    async config(config) {
      settings = config;
      config.command = { ...config.command, goal: COMMAND };
    },

    event: harmless(({ event }) => onEvent(sessions, event)),

    async dispose() {
      isDisposed = true;
      await sessions.endAll();
    },

    // The command is run from its message, which also says what agent and model the user has chosen.
    'command.execute.before': harmless(async ({ command, sessionID, arguments: line }, { parts }) => {
      if (command === 'goal') parts.splice(0, parts.length, typedCommand(line));
      (await sessions.find(sessionID)).session.isCommandDue = true;
    }),

    'chat.message': harmless((_input, { message, parts }) => onMessage(sessions, message, parts)),

    'experimental.chat.system.transform': harmless(async ({ sessionID }, { system }) => {
      if (!sessionID) return;
      const { session, subagent } = await sessions.find(sessionID);
      const terms = !subagent && (await session.context.terms());
      if (terms && !(await isHousekeeping(system))) system.push(terms);
    }),

    'experimental.chat.messages.transform': harmless(async (_input, { messages }) => {
      const found = messages[0] && (await sessions.find(messages[0].info.sessionID));
      if (found && !found.subagent) await found.session.context.remind(messages);
    }),

    'experimental.text.complete': harmless(async ({ sessionID }, { text }) => {
      const { session, subagent } = await sessions.find(sessionID);
      if (!subagent) session.lastText = text;
    }),

    tool: Object.fromEntries(tools),

    // From `args` alone, OpenCode would tell the model that every argument is required.
    async 'tool.definition'({ toolID }, definition) {
      const ours = TOOLS.find(({ name, description }) => name === toolID && description === definition.description);
      if (ours) definition.jsonSchema = ours.inputSchema;
    },

    'tool.execute.before': harmless(async (call, { args }) => {
      const tool = toolOf(call, args);
      if (tool.kind === 'other') return;
      const { session, subagent } = await sessions.find(call.sessionID);
      const line = tool.kind === 'shell' ? tool.command : '';
      const { deny, rewrite } = await startTool(
        { type: 'tool_start', tool, can_rewrite: !!line && !subagent && isRewritable(line, host.env) },
        (event) => session.report(event, { subagent }),
        (rewritten) => mayRewrite(session, settings, [line, rewritten]),
      );
      if (deny) throw new Refusal(deny);
      // goald was told the working folder as a `cd` before the command.
      if (rewrite) args.command = rewrite.slice(commandIn(args.workdir, '').length);
    }),

    'tool.execute.after': harmless(async (call, result) => {
      const { session, subagent } = await sessions.find(call.sessionID);
      await session.report({ type: 'tool_end', tools: [toolOf(call, call.args)] }, { subagent });
      // An MCP tool's result has another shape, and the news waits for the next one.
      if (subagent || typeof result?.output !== 'string') return;
      const news = session.context.takeNews();
      if (news) result.output += `\n\n${news}`;
    }),

    'shell.env': harmless(async ({ sessionID }, { env }) => {
      if (sessionID) env.OPENCODE_SESSION_ID = (await sessions.find(sessionID)).session.identity.id;
    }),
  };
}
