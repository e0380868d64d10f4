import { randomUUID } from 'node:crypto';
import {
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type ClientCapabilities,
  type Implementation,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  type jsonSchemaValidator,
  Server,
  type ServerContext,
  type Tool,
} from '@modelcontextprotocol/server';
import { isGoalError, messageOf, refused } from '../../shared/errors.ts';
import { MINUTE } from '../../shared/goal/limits.ts';
import type { Host } from '../../shared/goal/schema.ts';
import { hasCopilotHooks } from '../../shared/hosts/copilot-files.ts';
import type { Env } from '../../shared/project/paths.ts';
import { BUILD } from '../../shared/rpc/protocol.ts';
import type { Connection } from '../connection/client.ts';
import { connectionOf, report } from '../connection/session.ts';
import { withPluginCommand } from '../setup/plugin-command.ts';
import { type Dialog, dialogOn, type Reply } from './dialog.ts';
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
  pid?: number;
  cwd: string;
  env: Env;
}

/**
 * Claude Code's id goes stale at `/clear` and Gemini CLI gives none,
 * so the daemon is also told which process it is.
 */
function connectionFor({ host, pid, cwd, env }: Client, sessionId: unknown): Connection {
  const claudes = host === 'claude' ? { id: env.CLAUDE_CODE_SESSION_ID, startedIn: env.CLAUDE_PROJECT_DIR } : {};
  const own = host === 'copilot' ? { id: env.COPILOT_AGENT_SESSION_ID } : claudes;
  const session = own.id || (typeof sessionId === 'string' ? sessionId : undefined);
  const connection = connectionOf({ ...own, host: host ?? 'claude', id: '', pid, cwd, env }, 'tool');
  return { ...connection, caller: { ...connection.caller, host, session } };
}

/** Claude Code's hooks tell of no tool's end in Copilot CLI, and a check would wait for the agent's last command. */
async function reportToolsOver({ pid, cwd, env }: Client): Promise<void> {
  const id = env.COPILOT_AGENT_SESSION_ID;
  if (id && !hasCopilotHooks(cwd))
    await report({ host: 'copilot', id, pid, cwd, env }, { event: { type: 'tools_over' } });
}

/** `settle` takes only the answers that it knows. The SDK's own validator would slow every start. */
const NO_VALIDATION: jsonSchemaValidator = {
  getValidator: () => (data) => ({ valid: true, data: data as never, errorMessage: undefined }),
};

/** What a client of protocol 2026-07-28 says of itself with each request. The SDK checks it, and gives it no type. */
interface Envelope {
  [CLIENT_CAPABILITIES_META_KEY]?: ClientCapabilities;
  [CLIENT_INFO_META_KEY]?: Implementation;
}

/** What a tool said, and the dialog that may yet replace it. */
interface Unanswered {
  id: string;
  answer: ToolAnswer;
  dialog: Dialog;
}

export function createMcpServer(client: Client): Server {
  const server = new Server(
    { name: 'goald', version: BUILD.replace(/\+.*/, '') },
    {
      capabilities: { tools: {} },
      instructions: instructions(TOOLS.map(({ name }) => name)),
      jsonSchemaValidator: NO_VALIDATION,
    },
  );
  // A project has one draft, so only the latest dialog can still approve anything.
  let unanswered: Unanswered | undefined;

  const settled = async ({ answer, dialog }: Omit<Unanswered, 'id'>, reply: Reply | undefined) => ({
    ...answer,
    text: (await dialog.settle(reply)) ?? answer.text,
  });

  /** From protocol 2026-07-28 on, a server sends no requests. It returns the form, and the client repeats its call with the reply. */
  async function askOn(answer: ToolAnswer, dialog: Dialog, { mcpReq }: ServerContext) {
    const capabilities = (mcpReq.envelope as Envelope | undefined)?.[CLIENT_CAPABILITIES_META_KEY];
    if (!capabilities) {
      const options = { signal: mcpReq.signal, timeout: DIALOG_MS, relatedRequestId: mcpReq.id };
      // It rejects where the host has no dialogs, or the time is up.
      return settled({ answer, dialog }, await server.elicitInput(dialog.form, options).catch(() => undefined));
    }
    const { elicitation } = capabilities;
    if (!elicitation || (elicitation.url && !elicitation.form)) return answer;
    unanswered = { id: randomUUID(), answer, dialog };
    return inputRequired({ inputRequests: { draft: inputRequired.elicit(dialog.form) }, requestState: unanswered.id });
  }

  function takeReply({ mcpReq }: ServerContext): Promise<ToolAnswer> {
    const asked = unanswered;
    if (!asked || asked.id !== mcpReq.requestState())
      throw refused('That dialog is out of date, so nothing was approved.');
    unanswered = undefined;
    const reply = inputResponse(mcpReq.inputResponses, 'draft');
    return settled(asked, reply.kind === 'elicit' ? (reply as Reply) : undefined);
  }

  server.setRequestHandler('tools/list', () => ({
    tools: TOOLS.map(({ readOnly, ...tool }) => ({
      ...(tool as Tool),
      ...(readOnly && { annotations: { readOnlyHint: true } }),
    })),
  }));

  server.setRequestHandler('tools/call', async ({ params }, context): Promise<CallToolResult | InputRequiredResult> => {
    const { mcpReq } = context;
    const perform = async () => {
      if (mcpReq.requestState() !== undefined) return takeReply(context);
      const info = (mcpReq.envelope as Envelope | undefined)?.[CLIENT_INFO_META_KEY] ?? server.getClientVersion();
      const name = info?.name ?? (client.host === 'claude' ? 'claude-code' : '');
      // Copilot CLI also starts the server that was set up for Claude Code.
      const host = name === 'copilot-cli' ? 'copilot' : client.host;
      const connection = connectionFor({ ...client, host }, params._meta?.sessionId ?? params._meta?.threadId);
      if (host !== client.host) await reportToolsOver(client);
      const answer = await callTool(connection, params.name, params.arguments, mcpReq.signal);
      if (!answer.draft || CUTS_DIALOGS_SHORT.includes(name)) return answer;
      const dialog = await dialogOn(connection, answer.draft);
      return client.host === 'codex' && !fitsCodex(dialog.form.message) ? answer : askOn(answer, dialog, context);
    };
    const result = await perform().catch(
      (error): ToolAnswer => ({
        text: messageOf(error),
        status: isGoalError(error) && error.kind === 'refused' ? 'refused' : 'error',
      }),
    );
    if ('resultType' in result) return result;
    const { text, status } = result;
    return { content: [{ type: 'text', text: withPluginCommand(text, client.env) }], isError: status === 'error' };
  });
  return server;
}
