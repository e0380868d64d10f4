import type { Command, Flag } from './command.ts';
import { COMMON_FLAGS } from './command.ts';
import { GROUPS } from './table.ts';

export const synopsis = ({ name, args }: Command): string =>
  [name, args?.replaceAll('...', '')].filter(Boolean).join(' ');

const WIDEST = 28;

function columns(rows: [string, string][]): string[] {
  const width = Math.min(WIDEST, Math.max(...rows.map(([left]) => left.length)));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`);
}

const flagRows = (flags: Record<string, Flag>) =>
  columns(
    Object.entries(flags).map(([name, { short, value, repeats, help }]) => [
      `${short ? `-${short}, ` : ''}--${name}${value ? ` ${value}` : ''}${repeats ? '...' : ''}`,
      help,
    ]),
  );

export function commandUsage(program: string, command: Command): string {
  const { session: _session, run: _run, ...general } = COMMON_FLAGS;
  const flags = flagRows({ ...command.flags, ...(/^runs?\b/.test(command.name) ? general : COMMON_FLAGS) });
  return [`Usage: ${program} ${synopsis(command)} [flags]`, '', command.summary, '', ...flags].join('\n');
}

export const familyUsage = (family: Command[]): string =>
  ['Usage:', ...columns(family.map((command) => [`goalctl ${synopsis(command)}`, command.summary]))].join('\n');

/** The ten commands that a newcomer needs, each as an example and what it does. */
const FIRST_COMMANDS: Record<string, [string, string][]> = {
  'Have goald start the agent': [
    ['run "Fix login" --check "npm test"', 'Work on a goal, on a branch of its own'],
    ['runs', 'List the runs, and what to type next'],
  ],
  'Or work inside your own agent': [
    ['init', 'Connect your agents to this project'],
    ['set "Fix login" --check "npm test"', 'Set a goal, then start your agent'],
  ],
  'Follow and steer a goal (for a run, add --run RUN)': [
    ['status', 'Show where it stands'],
    ['answer "Yes, round down"', "Answer the agent's question"],
    ['review --diff', 'Read the work that awaits your sign-off'],
    ['accept', 'Sign it off'],
    ['pause', 'Let the agent stop, until you resume'],
    ['receipt', 'Print the proof, for a pull request'],
  ],
};

const PURPOSE = 'goalctl keeps a coding agent working until your own checks pass.';

export function shortUsage(): string {
  const width = Math.max(...Object.values(FIRST_COMMANDS).flatMap((rows) => rows.map(([example]) => example.length)));
  const groups = Object.entries(FIRST_COMMANDS).flatMap(([heading, rows]) => [
    '',
    heading,
    ...rows.map(([example, summary]) => `  ${example.padEnd(width)}  ${summary}`),
  ]);
  return [
    PURPOSE,
    '',
    'Usage: goalctl COMMAND [flags]',
    ...groups,
    '',
    'For a feature, add --new-tests to run or set: a new test must then prove it.',
    '`goalctl help all` lists every command, and `goalctl help COMMAND` its flags.',
  ].join('\n');
}

export function fullUsage(): string {
  const groups = Object.entries(GROUPS).flatMap(([heading, commands]) => [
    '',
    heading,
    ...columns(commands.map((command) => [synopsis(command), command.summary])),
  ]);
  return [
    PURPOSE,
    ...groups,
    '',
    'Flags for every command',
    ...flagRows(COMMON_FLAGS),
    '',
    'Exit codes: 0 done, 1 not met or not achieved, 2 bad input, 3 refused, 4 no daemon, 5 a run awaits sign-off.',
  ].join('\n');
}

export const SLASH_USAGE = [
  'Usage:',
  ...columns([
    ['/goal STATEMENT', 'draft a goal with the agent, for you to approve'],
    ['/goal set TEXT --check CMD', 'set one directly; add --start to begin at once'],
    ['/goal import PATH', 'make one from a PRD, a plan or an issue'],
    ['/goal status | check', 'see where it stands'],
    ['/goal start | leave', 'put this session to work on it, or free it'],
    ['/goal answer TEXT', "answer the agent's question"],
    ['/goal pause | resume', 'also: block, unblock, achieved, abandon, clear'],
    ['/goal review | accept', 'also: reject, approve, cancel, receipt'],
  ]),
].join('\n');
