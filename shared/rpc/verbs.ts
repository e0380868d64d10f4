import { methods } from './methods.ts';

// Who may run each `goalctl` command while a goal is live. A command takes its access from the method that names it.

/** The commands that no method names. `ask`: the agent may run it, if its host's own permissions let it. */
export const COMMANDS_WITHOUT_METHOD = {
  agent: ['receipt'],
  ask: [
    'verify',
    'wait',
    'report',
    'history',
    'stats',
    'logs',
    'doctor',
    'completion',
    'daemon start',
    'daemon status',
    'runs',
    'runs log',
  ],
  user: [
    'complete',
    'init',
    'uninstall',
    'service',
    'phone',
    'mcp',
    'runs stop',
    'runs resume',
    'runs merge',
    'runs remove',
  ],
};

const verbsOf = (role: 'agent' | 'user'): string[] => [
  ...Object.values(methods).flatMap(({ access, verb }) =>
    verb && (access === 'anyone') === (role === 'agent') ? verb : [],
  ),
  ...COMMANDS_WITHOUT_METHOD[role],
];

/** The first words of the agent's commands. `init` pre-approves exactly these. */
export const AGENT_VERBS = [...new Set(verbsOf('agent').map((verb) => verb.replace(/ .*/, '')))];

const USER_VERBS = new Set(verbsOf('user'));

/** The user-only command that these words start with, if any. */
export const userVerbIn = ([first = '', second = '']: string[]): string | undefined =>
  [first, `${first} ${second}`].map((verb) => verb.toLowerCase()).find((verb) => USER_VERBS.has(verb));
