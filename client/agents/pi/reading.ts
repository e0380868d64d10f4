import type { Launch, ReadingSession } from '../agent.ts';

/** Pi has no permissions, so an extension keeps its tools in the folder. Pi also expands `~`, `@` and `file:`. */
const STAY_IN_FOLDER = String.raw`export default (pi) =>
  pi.on('tool_call', ({ input }, { cwd }) => {
    const path = String(input.path ?? '').trim();
    const rest = (path + '/').startsWith(cwd + '/') ? path.slice(cwd.length + 1) : path;
    const leaves = /^([/~@]|file:)|(^|\/)\.\.(\/|$)/i.test(rest);
    return leaves ? { block: true, reason: 'Give a path inside the working folder.' } : undefined;
  });
`;

export const launchReading = ({ spare, model, instructions, prompt }: ReadingSession): Launch => ({
  args: [
    ...['--print', '--mode', 'json', '--no-session', '--no-approve', '--tools', 'read,grep,find,ls'],
    ...['--no-extensions', '--no-mcp', '--no-skills', '--no-prompt-templates', '--no-context-files'],
    ...['--extension', `${spare}/stay-in-folder.js`, '--system-prompt', instructions],
    // Pi does not read a flag with `=`.
    ...(model ? ['--model', model] : []),
  ],
  input: prompt,
  files: { [`${spare}/stay-in-folder.js`]: STAY_IN_FOLDER },
});
