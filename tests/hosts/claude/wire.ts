import { resolve } from 'node:path';
import type { Turn, Wire } from '../support/model.ts';

function callOf({ shell, write, goald, tool }: Turn, root: string): Turn['tool'] {
  if (shell) return { name: 'Bash', args: { command: shell } };
  if (write) return { name: 'Write', args: { file_path: resolve(root, write.path), content: write.content } };
  return goald ? { ...goald, name: `mcp__goald__${goald.name}` } : tool;
}

/** A request for a summary offers the usual tools, and differs only in its last message. */
const asksForSummary = (body: any) =>
  /summary of the conversation/.test(JSON.stringify(body.messages.at(-1)).replace(/A scripted summary/g, ''));

/** Anthropic's Messages API. */
export const anthropicWire: Wire = {
  isTurn: ({ path, body }) => /^\/v1\/messages(\?|$)/.test(path) && body.tools?.length > 0 && !asksForSummary(body),

  reply(turn, { id, path, body }, root) {
    if (path.includes('/count_tokens')) return { json: { input_tokens: 100 } };
    if (!path.startsWith('/v1/messages')) return { status: 404, json: {} };
    if (turn.error) {
      const { status, message } = turn.error;
      return { status, json: { type: 'error', error: { type: 'api_error', message } } };
    }
    const call = callOf(turn, root);
    const content = [
      ...(turn.say ? [{ type: 'text', text: turn.say }] : []),
      ...(call ? [{ type: 'tool_use', id: `toolu_${id}`, name: call.name, input: call.args ?? {} }] : []),
    ];
    const { input, cached, output } = turn.usage;
    const usage = { input_tokens: input, cache_read_input_tokens: cached, output_tokens: output };
    const stop_reason = call ? 'tool_use' : 'end_turn';
    const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model: body.model, usage };
    if (!body.stream) return { json: { ...message, content, stop_reason } };

    const blocks = content.flatMap(({ text, input: args, ...block }: any, index) => {
      const [empty, delta] = text
        ? [{ text: '' }, { type: 'text_delta', text }]
        : [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(args) }];
      return [
        { type: 'content_block_start', index, content_block: { ...block, ...empty } },
        { type: 'content_block_delta', index, delta },
        { type: 'content_block_stop', index },
      ];
    });
    const events = [
      { type: 'message_start', message: { ...message, content: [], stop_reason: null } },
      ...blocks,
      { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: output } },
      { type: 'message_stop' },
    ];
    return { sse: events.map((data) => ({ event: data.type, data })) };
  },
};
