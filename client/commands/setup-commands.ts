import { type Command, from } from './command.ts';

const initModule = () => import('../setup/init.ts');

const commands: Command[] = [
  {
    name: 'init',
    summary: 'connect your coding agents to goald in this project',
    flags: {
      host: { value: 'HOST', repeats: true, help: 'claude, codex, gemini, pi or opencode; by default, all on PATH' },
      'context-file': { value: 'PATH', help: 'keep the goal in this JSON file of the project' },
    },
    load: from(initModule, 'init'),
  },
  { name: 'uninstall', summary: 'undo init; the goal and its history stay', load: from(initModule, 'uninstall') },
];

export const setupCommands: Command[] = commands.map((command) => ({ ...command, terminalOnly: true }));
