import type { Command } from './command.ts';
import { defining, following, running, steering, working } from './goal-commands.ts';
import { historyCommands } from './history-commands.ts';
import { runCommands } from './run-commands.ts';
import { setupCommands } from './setup-commands.ts';

/** Every command, under the heading that the usage gives it. The terminal, `/goal` and completions all read this. */
export const GROUPS: Record<string, Command[]> = {
  'Define a goal': defining,
  'Have goald start the agent': runCommands,
  'Follow it': following,
  'Steer it': steering,
  'Work on it (the agent may too)': working,
  'Look back': historyCommands,
  'Set up': [...setupCommands, ...running],
};

export const COMMANDS = Object.values(GROUPS).flat();
