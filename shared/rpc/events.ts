import * as z from 'zod';

const env = z.record(z.string(), z.string().optional());

/** A tool call, as far as goald cares. Reading and searching are `other`. */
const tool = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('shell'), id: z.string().optional(), command: z.string() }),
  z.object({
    kind: z.literal('edit'),
    id: z.string().optional(),
    paths: z.array(z.string()),
    content: z.string().default('').describe('the new text; needed only for settings files'),
  }),
  z.object({ kind: z.literal('host_goal_done') }).describe("marking the host's own goal complete"),
  z
    .object({ kind: z.literal('extension'), id: z.string().optional(), name: z.string() })
    .describe('a tool of an MCP server or a plugin, which may write'),
  z.object({ kind: z.literal('other') }),
]);

const wait = z.object({
  id: z.string(),
  kind: z
    .enum(['subagent', 'wake_up', 'command'])
    .default('subagent')
    .describe('a background command may never end, so it does not let the agent stop'),
  until: z.number().optional().describe('when a wake-up is due, in epoch milliseconds'),
  prompt: z.string().optional().describe('the start of the prompt that it will send'),
});

const event = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...shape });

/** What happens in a session, in no host's words. Adapters translate into this, and decide nothing. */
export const sessionEvent = z.discriminatedUnion('type', [
  event('start', { source: z.enum(['startup', 'resume', 'clear', 'compact', 'fork']), env: env.optional() }),
  event('prompt', {
    human: z.boolean().describe('false when the host says that a machine sent it'),
    headless: z.boolean().default(false).describe('the host runs with no screen, so a script may have sent it'),
    hook_pid: z
      .number()
      .int()
      .positive()
      .optional()
      .describe('for a host whose process alone shows that it is headless'),
    text: z.string().default('').describe('its start, to recognise a scheduled prompt or a hold sent back'),
  }),
  event('tool_start', {
    tool,
    can_rewrite: z.boolean().optional().describe("the host can run another shell line in this one's place"),
  }),
  event('tool_end', { tools: z.array(tool) }),
  event('tools_over', {}).describe('every tool call has ended, in a session whose hooks do not report each end'),
  event('stop', {
    exempt: z.enum(['plan mode', 'a subagent', 'an interrupt']).optional(),
    continued: z.boolean().default(false).describe('a hold came earlier in this turn'),
    waits: z.array(wait).default([]),
    last_message: z.string().optional(),
    deadline_ms: z.number().optional().describe('how long the host waits for the answer'),
    env: env.optional(),
  }),
  event('attention', {
    cause: z.enum(['permission', 'question', 'api_error']),
    detail: z.string().default(''),
    response: z.string().optional().describe("the provider's status and body, read for the cause and the reset time"),
  }),
  event('interrupt', {}),
  event('compaction', {}).describe('one has begun, so the goal is told again with the next reply that can carry it'),
  event('usage', { id: z.string().describe('each id counts once'), tokens: z.number().min(0) }),
  event('hooks_off', { path: z.string() }).describe('a settings change that would turn the hooks off'),
  event('end', {
    reason: z.enum(['user', 'clear', 'other', 'deleted']),
    error: z.string().optional().describe('the API error that the session ends on'),
  }),
]);

const notice = z.object({
  kind: z.enum(['no_goal', 'draft', 'achieved', 'blocked', 'stalled', 'fault', 'other']),
  text: z.string(),
});

export const sessionReply = z.object({
  hold: z.string().optional().describe('do not stop; give the model this'),
  deny: z.string().optional().describe('refuse the tool call or settings change, with this reason'),
  rewrite: z
    .string()
    .optional()
    .describe('run this shell line instead, or else send the event again without can_rewrite'),
  context: z.string().optional().describe('for the model'),
  notice: z.string().optional().describe('for the user'),
  notices: z.array(notice).optional().describe('the parts of the notice, for a host that treats kinds differently'),
  bell: z.boolean().optional().describe('no audio player works, so ring the terminal'),
});

export type SessionEvent = z.output<typeof sessionEvent>;
export type SessionEventInput = z.input<typeof sessionEvent>;
export type SessionReply = z.output<typeof sessionReply>;
export type Notice = z.output<typeof notice>;
export type Tool = z.output<typeof tool>;
export type ToolInput = z.input<typeof tool>;
