import { type Agent, sum } from './agent.ts';

interface Event {
  type?: string;
  message?: {
    role?: string;
    content?: { type?: string; text?: string }[];
    usage?: { input?: number; output?: number; cacheWrite?: number; cost?: { total?: number } };
    errorMessage?: string;
  };
}

/** Pi has no permissions, so an extension keeps its tools in the folder. Pi also expands `~`, `@` and `file:`. */
const STAY_IN_FOLDER = String.raw`export default (pi) =>
  pi.on('tool_call', ({ input }, { cwd }) => {
    const path = String(input.path ?? '').trim();
    const rest = (path + '/').startsWith(cwd + '/') ? path.slice(cwd.length + 1) : path;
    const leaves = /^([/~@]|file:)|(^|\/)\.\.(\/|$)/i.test(rest);
    return leaves ? { block: true, reason: 'Give a path inside the working folder.' } : undefined;
  });
`;

export const pi: Agent<Event> = {
  program: 'pi',

  launchReading: ({ spare, model, instructions, prompt }) => ({
    args: [
      ...['--print', '--mode', 'json', '--no-session', '--no-approve', '--tools', 'read,grep,find,ls'],
      ...['--no-extensions', '--no-mcp', '--no-skills', '--no-prompt-templates', '--no-context-files'],
      ...['--extension', `${spare}/stay-in-folder.js`, '--system-prompt', instructions],
      // Pi does not read a flag with `=`.
      ...(model ? ['--model', model] : []),
    ],
    input: prompt,
    files: { [`${spare}/stay-in-folder.js`]: STAY_IN_FOLDER },
  }),

  createReader:
    () =>
    ({ type, message }, account) => {
      if (type !== 'message_end' || message?.role !== 'assistant') return;
      const { content = [], usage, errorMessage } = message;
      account.text = content.flatMap(({ text }) => text ?? []).join('\n');
      account.toolCalls += content.filter((part) => part.type === 'toolCall').length;
      account.tokens += sum(usage?.input, usage?.output, usage?.cacheWrite);
      account.costUsd = sum(account.costUsd, usage?.cost?.total);
      // Pi exits 0 on every API error. A later message means that a retry worked.
      account.error = errorMessage ? { detail: errorMessage } : undefined;
    },
};
