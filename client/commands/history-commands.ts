import { type Command, from } from './command.ts';

const all = { help: 'every project on this machine, and in Neo4j if you have set it up' };

export const historyCommands: Command[] = [
  {
    name: 'dashboard',
    summary: 'Open a live page of the goal and the runs in your browser',
    flags: { 'no-open': { help: 'only print the link' }, renew: { help: 'make a new link, and end the old one' } },
    // The link carries the user's authority, and an answer to /goal lands in a transcript that the agent can read.
    terminalOnly: true,
    load: from(() => import('./dashboard.ts'), 'dashboard'),
  },
  {
    name: 'history',
    args: '[GOAL_ID]',
    summary: "List past goals, or show one goal's timeline",
    flags: { all },
    load: from(() => import('../history/commands.ts'), 'history'),
  },
  {
    name: 'stats',
    summary: 'Show how often goals were achieved, and what they took',
    flags: { all },
    load: from(() => import('../history/commands.ts'), 'stats'),
  },
  {
    name: 'logs',
    summary: "Show the daemon's latest log lines",
    flags: {
      lines: { short: 'n', value: 'N', help: 'how many (50)' },
      follow: { short: 'f', help: 'keep printing new ones' },
    },
    terminalOnly: true,
    load: from(() => import('../history/logs.ts'), 'logs'),
  },
];
