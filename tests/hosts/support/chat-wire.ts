import type { Turn, Wire } from './model.ts';

/** The host's own name and arguments for the tool that a turn calls, if it calls one. */
export type CallOf = (turn: Turn, projectRoot: string) => Turn['tool'];

/** OpenAI's Chat Completions API, streamed. Requests for titles and summaries offer no tools. */
export const chatWire = (callOf: CallOf): Wire => ({
  isTurn: ({ body }) => body.tools?.length > 0,

  reply(turn, { id, body }, root) {
    if (turn.error) {
      const { status, message, fields } = turn.error;
      return { status, json: { error: { message, ...fields } } };
    }
    const call = callOf(turn, root);
    const tool_calls = call && [
      {
        index: 0,
        id: `call_${id}`,
        type: 'function',
        function: { name: call.name, arguments: JSON.stringify(call.args ?? {}) },
      },
    ];
    const { input, cached, output } = turn.usage;
    const usage = {
      prompt_tokens: input + cached,
      prompt_tokens_details: { cached_tokens: cached },
      completion_tokens: output,
      total_tokens: input + cached + output,
    };
    const chunks = [
      { choices: [{ index: 0, delta: { role: 'assistant', content: turn.say, tool_calls } }] },
      { choices: [{ index: 0, delta: {}, finish_reason: call ? 'tool_calls' : 'stop' }], usage },
    ];
    const head = { id: `chatcmpl-${id}`, object: 'chat.completion.chunk', created: 0, model: body.model };
    return { sse: [...chunks.map((chunk) => ({ data: { ...head, ...chunk } })), { data: '[DONE]' }] };
  },
});
