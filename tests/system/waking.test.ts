import { expect, test } from 'vitest';
import { openProject } from '../support/project.ts';

const WOKEN = { exit: 2, stderr: expect.stringContaining('the user has continued the goal') };

async function atWork(...flags: string[]) {
  const project = await openProject();
  await project.set(...flags);
  const worker = await project.worker();
  /** Starts a waiter, and resolves once goald has it. */
  async function wait() {
    const exit = worker.waiter();
    await project.until(({ sessions }) => sessions[0].has_waiter);
    return { exit };
  }
  return { project, worker, wait };
}

test('a session has one waiter, and an answer wakes it once', async () => {
  const { project, worker, wait } = await atWork();
  await worker.ctl('block', 'Up or down?');
  await worker.stop();
  expect(await worker.waiter({ CLAUDE_CODE_SESSION_ATTENDED: '0' })).toEqual({});
  expect(await worker.waiter({ GOALD_RUN: 'r1' })).toEqual({});
  const first = await wait();
  const second = worker.waiter();
  expect(await first.exit).toEqual({});

  expect((await project.ctl('answer', 'Down')).out).not.toContain('Send it a message');
  expect(await second).toEqual(WOKEN);
  expect((await worker.prompt('<task-notification>')).context).toContain('the user answered «Down»');
  await worker.ctl('snooze', '10m', 'the build');
  await worker.stop();
  const third = await wait();
  await project.ctl('abandon', '--yes');
  expect(await third.exit).toEqual({});
});

test('with no waiter the user is told to send a message, and one that comes later still wakes the session', async () => {
  const { project, worker } = await atWork();
  await worker.ctl('block', 'Up or down?');
  await worker.stop();
  expect((await project.ctl('unblock')).out).toContain('Send it a message');
  expect((await project.status()).idle).toBe('needs_message');
  await project.restart();
  expect(await worker.waiter()).toEqual(WOKEN);
});

test.each([
  ['typed in the session', ({ worker }) => worker.slash('answer Down')],
  ['that a hold has told', ({ project, worker }) => project.ctl('answer', 'Down').then(() => worker.stop())],
])('an answer %s wakes nobody', async (_name, answer) => {
  const scene = await atWork();
  await scene.worker.ctl('block', 'Up or down?');
  await answer(scene);
  await scene.project.settle();
  expect((await scene.project.status()).sessions[0].wake_due).toBeUndefined();
});

test('a rejection wakes the session, and a sign-off that ends the goal does not', async () => {
  const { project, worker, wait } = await atWork('Write the docs', '--manual', 'The guide');
  for (const [verdict, outcome] of [
    [['reject', 'c1', 'Too thin'], WOKEN],
    [['accept'], {}],
  ] as const) {
    await worker.ctl('claim', 'c1', 'Written');
    await worker.stop();
    const { exit } = await wait();
    await project.ctl(...verdict);
    expect(await exit).toEqual(outcome);
    await project.until(({ sessions }) => !sessions[0].has_waiter);
  }
});

test("a usage limit's reset wakes the session, and a limit that stays does not make it loop", async () => {
  const { project, worker, wait } = await atWork();
  for (const early of [0, 40_000]) {
    await worker.hook('StopFailure', { error: 'rate_limit', last_assistant_message: 'Please try again in 20s' });
    const { exit } = await wait();
    await project.pass(early + 10_000);
    expect((await project.status()).idle).toBe('waits_for_reset');
    await project.pass(12_000);
    expect(await exit).toEqual({ exit: 2, stderr: expect.stringContaining('has reset') });
    await project.until(({ sessions }) => !sessions[0].has_waiter);
  }
});
