import type { Turn, Wire } from '../support/model.ts';

function callOf({ shell, write, goald, tool }: Turn): Turn['tool'] {
  if (shell) return { name: 'run_shell_command', args: { command: shell } };
  if (write) return { name: 'write_file', args: { file_path: write.path, content: write.content } };
  return goald ? { ...goald, name: `mcp_goald_${goald.name}` } : tool;
}

/** Google's generateContent API. */
export const geminiWire: Wire = {
  isTurn: ({ path }) => path.includes(':streamGenerateContent'),

  reply(turn, { path, body }) {
    if (path.includes(':countTokens')) return { json: { totalTokens: 100 } };
    if (!/:(streamG|g)enerateContent/.test(path)) return { status: 404, json: {} };
    if (turn.error) {
      const { status, message } = turn.error;
      return { status, json: { error: { code: status, message } } };
    }
    const call = callOf(turn);
    const text = body.generationConfig?.responseMimeType === 'application/json' ? '{}' : turn.say;
    const parts = [...(text ? [{ text }] : []), ...(call ? [{ functionCall: { args: {}, ...call } }] : [])];
    const { input, cached, output } = turn.usage;
    const data = {
      candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }],
      usageMetadata: {
        promptTokenCount: input + cached,
        cachedContentTokenCount: cached,
        candidatesTokenCount: output,
        totalTokenCount: input + cached + output,
      },
    };
    return path.includes(':stream') ? { sse: [{ data }] } : { json: data };
  },
};
