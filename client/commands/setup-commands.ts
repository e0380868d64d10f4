import { type Command, from } from './command.ts';

const init = () => import('../setup/init.ts');
const phone = () => import('./phone.ts');
const service = () => import('../setup/service.ts');

/** Written out, since the schema that lists the hosts would make every command load zod. */
const HOST = 'claude|codex|gemini|pi|opencode|copilot';

const commands: Command[] = [
  {
    name: 'init',
    summary: 'Connect your coding agents to goald in this project',
    flags: {
      host: { value: HOST, repeats: true, help: 'by default, each that is on PATH' },
      'context-file': { value: 'PATH', help: 'keep the goal in this JSON file of the project' },
    },
    load: from(init, 'init'),
  },
  { name: 'uninstall', summary: 'Undo init; the goal and its history stay', load: from(init, 'uninstall') },
  { name: 'doctor', summary: 'Look for faults in the setup', load: from(() => import('../setup/doctor.ts'), 'doctor') },
  {
    name: 'mcp',
    summary: "Serve the model's tools over MCP, on stdin and stdout",
    flags: { host: { value: HOST, help: 'the host that runs it' } },
    load: from(() => import('../mcp/command.ts'), 'mcp'),
  },
  {
    name: 'completion',
    args: 'bash|zsh|fish',
    summary: "Print a shell's completion script",
    flags: { words: { value: 'LINES', help: 'complete these words, one a line, as the script does' } },
    load: from(() => import('../setup/completion.ts'), 'completion'),
  },
  { name: 'phone pair', summary: 'Get notices in a Telegram chat, and answer from there', load: from(phone, 'pair') },
  { name: 'phone unpair', summary: 'Stop using that chat', load: from(phone, 'unpair') },
  { name: 'service install', summary: "Let systemd run this project's daemon", load: from(service, 'installService') },
  { name: 'service uninstall', summary: 'Remove that service', load: from(service, 'uninstallService') },
];

export const setupCommands: Command[] = commands.map((command) => ({ ...command, terminalOnly: true }));
