import type { Turn, Wire } from '../support/model.ts';

function patchOf({ path, content }: NonNullable<Turn['write']>): string {
  const added = content.trimEnd().split('\n');
  return ['*** Begin Patch', `*** Add File: ${path}`, ...added.map((line) => `+${line}`), '*** End Patch'].join('\n');
}

/** A tool's name may start with its namespace, as in `goals.update_goal`. */
function callOf({ shell, write, goald, tool }: Turn): object | undefined {
  if (write) return { type: 'custom_tool_call', name: 'apply_patch', input: patchOf(write) };
  const call = (shell && { name: 'exec_command', args: { cmd: shell, login: false } }) || goald || tool;
  if (!call) return undefined;
  const [name, namespace = goald && 'mcp__goald'] = call.name.split('.').reverse();
  return { type: 'function_call', name, namespace, arguments: JSON.stringify(call.args ?? {}) };
}

const asksForSummary = (body: any) => /CONTEXT CHECKPOINT COMPACTION/.test(JSON.stringify(body.input.at(-1)));

/** OpenAI's Responses API. */
export const responsesWire: Wire = {
  // A request for a title has no shell.
  isTurn: ({ body }) => body.tools?.some(({ name }: any) => name === 'exec_command') && !asksForSummary(body),

  reply(turn, { id, path }) {
    if (!path.endsWith('/responses')) return { status: 404, json: {} };
    if (turn.error) {
      const { status, message, fields } = turn.error;
      return { status, json: { error: { message, ...fields } } };
    }
    const call = callOf(turn);
    const content = [{ type: 'output_text', text: turn.say }];
    const items = [
      ...(turn.say ? [{ type: 'message', id: `msg_${id}`, role: 'assistant', content }] : []),
      ...(call ? [{ ...call, call_id: `call_${id}` }] : []),
    ];
    const { input, cached, output } = turn.usage;
    const usage = {
      input_tokens: input + cached,
      input_tokens_details: { cached_tokens: cached },
      output_tokens: output,
      total_tokens: input + cached + output,
    };
    const events = [
      { type: 'response.created', response: { id: `resp_${id}` } },
      ...items.map((item) => ({ type: 'response.output_item.done', item })),
      { type: 'response.completed', response: { id: `resp_${id}`, usage } },
    ];
    return { sse: events.map((data) => ({ data })) };
  },
};
