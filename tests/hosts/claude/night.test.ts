import fs from 'node:fs';
import { expect, test } from 'vitest';
import { processesOf } from '../../support/runs.ts';
import { eventually } from '../../support/scratch.ts';
import type { ModelRequest, Step, Turn } from '../support/model.ts';
import { API_KEY, CLAIM } from '../support/world.ts';
import { openRunsWorld } from './runs.ts';

const NAMES = ['plain', 'limited', 'crashed', 'asking', 'ignored'];

const ticket = (name: string) => {
  const criteria = [{ description: 'It is made', verify_command: `grep -q made ${name}.txt` }];
  return [`tickets/${name}.json`, JSON.stringify({ statement: `Make the ${name} file`, criteria })];
};

const make = (name: string): Turn => ({ shell: `echo made > ${name}.txt` });

function usageLimit(): Turn {
  const headers = {
    'anthropic-ratelimit-unified-status': 'rejected',
    'anthropic-ratelimit-unified-representative-claim': 'five_hour',
    'anthropic-ratelimit-unified-reset': `${Math.round(Date.now() / 1000) + 4}`,
  };
  return { error: { status: 429, message: 'Used up', headers } };
}

test('one night: five tickets, three at a time', async () => {
  const notify = { command: ['sh', '-c', 'echo "$GOALD_NOTICE_STATEMENT" >> "$HOME/notices"'] };
  const world = await openRunsWorld({
    files: {
      ...Object.fromEntries(NAMES.map(ticket)),
      '.gitignore': 'ignored.txt\n',
      '.worktreeinclude': 'ignored.txt\n',
    },
    userConfig: { notify },
  });
  world.write({ 'ignored.txt': 'missing\n' });
  Object.assign(world.env, { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: API_KEY });
  const checkout = () => [
    world.git('status', '--porcelain'),
    world.git('rev-parse', 'HEAD'),
    world.git('ls-files', '-s'),
  ];
  const before = checkout();

  const crash = () => {
    const isAgent = ({ pid, command }) =>
      command.includes('--print') && fs.readlinkSync(`/proc/${pid}/cwd`).endsWith('/crashed');
    for (const { pid } of processesOf(world.base).filter(isAgent)) process.kill(pid, 'SIGKILL');
    return CLAIM;
  };
  const scripts: Record<string, Step[]> = {
    plain: [CLAIM, make('plain')],
    limited: [{ shell: 'echo before-the-limit' }, make('limited')],
    crashed: [{ shell: 'echo half > half.txt' }, crash, make('crashed')],
    asking: [
      { goald: { name: 'block_goal', args: { reason: 'Round up or down?' } } },
      { say: 'I have asked.' },
      make('asking'),
    ],
    ignored: [make('ignored')],
  };
  const nameOf = ({ text }: ModelRequest) => /Make the (\w+) file/.exec(text)?.[1] ?? '';
  world.model.forever((request) => {
    // The limit holds for as long as Claude Code tries again by itself.
    if (request.text.includes('before-the-limit') && !request.text.includes('from where you were')) return usageLimit();
    const step = scripts[nameOf(request)].shift() ?? CLAIM;
    return typeof step === 'function' ? step(request) : step;
  });

  const night = await world.exec([
    'goalctl',
    'run',
    ...NAMES.map((name) => `tickets/${name}.json`),
    '--jobs',
    '3',
    '--yes',
  ]);
  expect(night.code, night.out + night.err).toBe(1);
  expect(night.out).toContain('Next: goalctl answer "TEXT" --run asking');

  await world.goalctl('answer', 'Round down', '--run', 'asking');
  const list = async () => (await world.goalctl('runs', '--json')).json;
  const runs = await eventually(async () => {
    const found = await list();
    return found[3].state === 'proven' && found;
  });
  expect(runs[4].reason).toContain('clean checkout');
  expect(runs.map(({ id, state, attempts }) => `${id} ${state} ${attempts}`)).toEqual([
    'plain proven 1',
    'limited proven 2',
    'crashed proven 2',
    'asking proven 2',
    'ignored needs_you 2',
  ]);
  const lastOf = (name: string) => world.model.requests.findLast((request) => nameOf(request) === name)?.text;
  expect(lastOf('limited')).toContain('before-the-limit');
  expect(lastOf('asking')).toMatch(/I have asked\.[\s\S]*Round down/);
  expect(world.git('diff', '--name-only', 'main', 'goald/crashed')).toBe('crashed.txt\nhalf.txt\n');
  expect(checkout()).toEqual(before);
  expect(world.read('../home/notices')).not.toMatch(/limited|crashed|plain/);
  await world.goalctl('runs', 'remove', 'ignored');
});
