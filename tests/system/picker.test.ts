import { expect, onTestFinished, test, vi } from 'vitest';
import { runCli } from '../../client/commands/run.ts';
import { openProject } from '../support/project.ts';
import { eventually, SAMPLE } from '../support/scratch.ts';

const ENTER = '\r';
const DOWN = 'j';
const CTRL_C = '\u0003';

/** `goalctl set` on a terminal, where each answer is typed once its question is on the screen. */
async function setWith(flags: string[], ...answers: [question: string, keys: string][]) {
  const project = await openProject({ files: { ...SAMPLE, 'package.json': '{"scripts": {"test": "./check.sh"}}' } });
  let screen = '';
  const write = vi.spyOn(process.stdout, 'write').mockImplementation((text) => {
    screen += text;
    return true;
  });
  onTestFinished(() => write.mockRestore());
  const quiet = { out() {}, err() {}, readStdin: () => Buffer.alloc(0), hasColour: false };
  const ended = runCli(['set', 'Fix the app', ...flags], {
    ...quiet,
    cwd: project.root,
    env: project.env,
    isTerminal: true,
  });
  for (const [question, keys] of answers) {
    await eventually(() => new RegExp(`[◆*]\\S*  ${question}`).test(screen));
    screen = '';
    for (const key of keys) process.stdin.emit('data', Buffer.from(key));
  }
  const code = await ended;
  return { code, goal: await project.goal() };
}

async function setAnswering(...answers: [question: string, keys: string][]) {
  const { code, goal } = await setWith([], ...answers);
  return { code, commands: goal?.criteria.map(({ verify_command }) => verify_command) };
}

test('a typed command off the allow list is asked about, and a no loses no other pick', async () => {
  const result = await setAnswering(
    ['Which checks', ENTER],
    ['Another command', `pytst${ENTER}`],
    ['That needs your approval', 'n'],
    ['Another command', `./check.sh | cat${ENTER}`],
    ['That needs your approval', 'y'],
    ['Another command', ENTER],
  );
  expect(result).toEqual({ code: 0, commands: ['npm test', './check.sh | cat'] });
});

test('Ctrl-C in the picker sets no goal', async () => {
  expect(await setAnswering(['Which checks', CTRL_C])).toEqual({ code: 3, commands: undefined });
});

test.each([
  ['yes', ENTER, []],
  ['a new test', DOWN + ENTER, ['A new test fails without the change, and passes with it']],
  ['a sign-off', DOWN + DOWN + ENTER, ['Fix the app']],
])('when only some checks fail, `set` asks whether that is the whole goal: %s', async (_answer, keys, added) => {
  const { goal } = await setWith(
    ['--check', './check.sh', '--check', 'true'],
    ['Is making them pass the whole goal', keys],
  );
  expect(goal.criteria.map(({ description }) => description)).toEqual(['./check.sh', 'true', ...added]);
  expect(goal.start).toBe('red');
});
