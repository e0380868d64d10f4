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
  const flags = flagRows({ ...command.flags, ...COMMON_FLAGS });
  return [`Usage: ${program} ${synopsis(command)} [flags]`, '', command.summary, '', ...flags].join('\n');
}

export const familyUsage = (family: Command[]): string =>
  ['Usage:', ...columns(family.map((command) => [`goalctl ${synopsis(command)}`, command.summary]))].join('\n');

export function usage(): string {
  const groups = Object.entries(GROUPS).flatMap(([heading, commands]) => [
    '',
    heading,
    ...columns(commands.map((command) => [synopsis(command), command.summary])),
  ]);
  return [
    'goalctl keeps a coding agent working until your own checks pass.',
    '',
    '  goalctl init',
    '  goalctl set "The test suite passes" --check "npm test"',
    ...groups,
    '',
    'Flags for every command',
    ...flagRows(COMMON_FLAGS),
    '',
    'Exit codes: 0 done, 1 not met or not achieved, 2 bad input, 3 refused, 4 no daemon.',
  ].join('\n');
}

export const SLASH_USAGE = [
  'Usage:',
  ...columns([
    ['/goal STATEMENT', 'draft a goal with the agent, for you to approve'],
    ['/goal set TEXT --check CMD', 'set one directly; add --start to begin at once'],
    ['/goal import PATH', 'make one from a PRD'],
    ['/goal status | check', 'see where it stands'],
    ['/goal start | leave', 'put this session to work on it, or free it'],
    ['/goal answer TEXT', "answer the agent's question"],
    ['/goal pause | resume', 'also: block, unblock, achieved, abandon, clear'],
    ['/goal review | accept', 'also: reject, approve, cancel, receipt'],
  ]),
].join('\n');
