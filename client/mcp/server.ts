import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { isGoalError, messageOf } from '../../shared/errors.ts';
import { MINUTE } from '../../shared/goal/limits.ts';
import type { Host } from '../../shared/goal/schema.ts';
import type { Env } from '../../shared/project/paths.ts';
import { BUILD } from '../../shared/rpc/protocol.ts';
import type { Connection } from '../connection/client.ts';
import { connectionOf } from '../connection/session.ts';
import { withPluginCommand } from '../setup/plugin-command.ts';
import { type Ask, decideOnDraft } from './dialog.ts';
import { callTool, TOOLS, type ToolAnswer } from './tools.ts';
import { instructions } from './wording.ts';

/** An unanswered dialog must not park a run for the night. The draft outlasts it. */
const DIALOG_MS = 10 * MINUTE;

/**
 * Claude Code shows only a dialog's first three lines, which would hide the commands.
 * Its hooks show the draft whole.
 */
const CUTS_DIALOGS_SHORT = ['claude-code'];

/** Codex cuts a dialog off at the foot of the screen. A terminal of 80 by 24 has room for 16 rows. */
const fitsCodex = (message: string) =>
  message.split('\n').reduce((rows, line) => rows + Math.max(1, Math.ceil(line.length / 70)), 0) <= 16;

/** The host that started this server. */
export interface Client {
  host?: Host;
  pid: number;
  cwd: string;
  env: Env;
}

/**
 * Claude Code's id goes stale at `/clear` and Gemini CLI gives none,
 * so the daemon is also told which process it is.
 */
function connectionFor({ host, pid, cwd, env }: Client, sessionId: unknown): Connection {
  const own = host === 'claude' ? { id: env.CLAUDE_CODE_SESSION_ID, startedIn: env.CLAUDE_PROJECT_DIR } : {};
  const session = own.id || (typeof sessionId === 'string' ? sessionId : undefined);
  const connection = connectionOf({ ...own, host: host ?? 'claude', id: '', pid, cwd, env }, 'tool');
  return { ...connection, caller: { ...connection.caller, host, session } };
}

export function createMcpServer(client: Client): Server {
  const server = new Server(
    { name: 'goald', version: BUILD.replace(/\+.*/, '') },
    { capabilities: { tools: {} }, instructions: instructions(TOOLS.map(({ name }) => name)) },
  );

  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: TOOLS.map(({ readOnly, ...tool }) => ({
      ...tool,
      ...(readOnly && { annotations: { readOnlyHint: true } }),
    })),
  }));

  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, requestId }) => {
    // It rejects where the host has no dialogs, or the time is up.
    const ask: Ask = async (form) => {
      if (client.host === 'codex' && !fitsCodex(form.message)) return undefined;
      return server
        .elicitInput(form, { signal, timeout: DIALOG_MS, relatedRequestId: requestId })
        .catch(() => undefined);
    };
    const perform = async (): Promise<ToolAnswer> => {
      const connection = connectionFor(client, params._meta?.sessionId ?? params._meta?.threadId);
      const answer = await callTool(connection, params.name, params.arguments, signal);
      if (!answer.draft || CUTS_DIALOGS_SHORT.includes(server.getClientVersion()?.name ?? '')) return answer;
      return { ...answer, text: (await decideOnDraft(connection, answer.draft, ask)) ?? answer.text };
    };
    const { text, status } = await perform().catch((error) => ({
      text: messageOf(error),
      status: isGoalError(error) && error.kind === 'refused' ? 'refused' : 'error',
    }));
    return { content: [{ type: 'text', text: withPluginCommand(text, client.env) }], isError: status === 'error' };
  });
  return server;
}
