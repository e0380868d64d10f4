import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { hookSession } from '../support/hook-session.ts';
import { openProject, type Project } from '../support/project.ts';

const MINUTE = 60_000;
const RESETS_AT = 1_900_000_000;

const calls = (project: Project) => project.history().flatMap(({ action, note }) => (action === 'stalled' ? note : []));

async function withGoal() {
  const project = await openProject();
  await project.set();
  return project;
}

describe('files that keep changing', () => {
  async function change(project: Project, minutes: number) {
    for (let minute = 0; minute < minutes; minute++) {
      project.write({ 'app.txt': `${project.clock.now()}` });
      await project.pass(MINUTE);
    }
  }

  test('under a goal that no session has taken call the user once, until one takes it', async () => {
    const project = await withGoal();
    await project.pass(2_000);
    await change(project, 2);
    await project.pass(11 * MINUTE);
    expect(calls(project)).toEqual([]);
    await change(project, 4);
    await project.restart();
    await change(project, 5);
    expect(calls(project)).toEqual([expect.stringContaining('no session has taken the goal')]);
    await project.worker();
    await project.pass(2_000);
    expect((await project.status()).alarm).toBeNull();
  });

  test('call the user when the only session left stands by', async () => {
    const project = await withGoal();
    const [worker] = [await project.worker(), await project.worker('other')];
    await worker.end();
    await change(project, 5);
    expect(calls(project)).toEqual([expect.stringContaining('/goal start')]);
  });

  test.each<[string, (project: Project) => Promise<unknown>]>([
    ['a worker has the goal', (project) => project.worker()],
    ['the user has quit the agent', async (project) => (await project.worker()).end()],
    ['the user has left the goal', async (project) => (await project.worker()).slash('leave')],
    ['the goal is paused', (project) => project.ctl('pause')],
  ])('call nobody when %s', async (_name, act) => {
    const project = await withGoal();
    await act(project);
    await change(project, 5);
    expect(calls(project)).toEqual([]);
  });
});

describe('a rate limit under `claude -p`', () => {
  const FAILURE = { error: 'rate_limit', last_assistant_message: 'The limit is reached' };
  const LINE = JSON.stringify({
    type: 'assistant',
    message: { id: 'e1', usage: {}, content: [{ text: FAILURE.last_assistant_message }] },
    error: 'rate_limit',
    isApiErrorMessage: true,
    apiErrorParams: { rate_limit_info: { resetsAt: RESETS_AT } },
  });

  test.each(['write end', 'hook write end', 'write hook end', 'write end hook', 'write die', 'hook write die'])(
    'is one call, and data in `wait`, in the order: %s',
    async (order) => {
      const project = await withGoal();
      const host = spawn('sleep', ['600']);
      onTestFinished(() => void host.kill());
      const agent = await project.worker('worker', host.pid);
      const steps = {
        write: () => appendFileSync(agent.transcript, `${LINE}\n`),
        hook: () => agent.hook('StopFailure', FAILURE),
        end: () => agent.end('other'),
        die: () => Promise.all([once(host, 'exit'), host.kill()]),
      };
      for (const step of order.split(' ')) await steps[step]();
      await project.pass(2_000);
      expect(calls(project)).toEqual([expect.stringContaining('The turn ended on a rate limit')]);
      const { code, json } = await project.ctl('wait', '--json');
      expect([code, json.cause, Date.parse(json.resets_at)]).toEqual([1, 'rate_limit', RESETS_AT * 1_000]);
      expect(json.reason).toContain(FAILURE.last_assistant_message);
    },
  );

  test('rings on while a script resumes the session, and is over once the agent works', async () => {
    const project = await withGoal();
    const agent = await project.worker();
    await agent.hook('StopFailure', FAILURE);
    await agent.end('other');
    const script = hookSession(project, 'claude', 'worker', { hook: { CLAUDE_CODE_SESSION_ATTENDED: '0' }, shell: {} });
    await script.hook('SessionStart', { source: 'resume' });
    await script.hook('UserPromptSubmit', { prompt: 'again' });
    await project.settle();
    expect((await project.status()).alarm.reason).toContain('rate limit');

    await agent.shell('ls');
    await project.until(({ alarm }) => !alarm);
    await agent.end('other');
    expect((await project.ctl('wait', '--json')).json).toMatchObject({ cause: 'ended', resets_at: null });
  });

  test('that the agent got past is not why a later turn was cut off', async () => {
    const project = await withGoal();
    const agent = await project.worker();
    appendFileSync(agent.transcript, `${LINE}\n{"type":"user","message":{"content":"again"}}\n`);
    await agent.end('other');
    expect(calls(project)).toEqual([expect.stringContaining('The session ended')]);
  });
});

test("Codex's usage limit resets when the last of its used-up windows does", async () => {
  const project = await withGoal();
  const agent = hookSession(project, 'codex', 'worker', { shell: {} });
  await agent.hook('UserPromptSubmit', { prompt: 'go' });
  const rate_limits = {
    limit_id: 'codex',
    primary: { used_percent: 100, resets_at: RESETS_AT },
    secondary: { used_percent: 40, resets_at: RESETS_AT + 9_000 },
  };
  const error = { message: 'Buy more credits', codex_error_info: 'usage_limit_exceeded' };
  agent.record(
    { type: 'event_msg', payload: { type: 'token_count', rate_limits } },
    { type: 'event_msg', payload: { type: 'task_complete', error } },
  );
  await agent.hook('SessionEnd');
  const { json } = await project.ctl('wait', '--json');
  expect([json.cause, Date.parse(json.resets_at)]).toEqual(['rate_limit', RESETS_AT * 1_000]);
});

test.each([
  ['claude', { CLAUDE_CODE_SESSION_ATTENDED: '0' }, undefined, true],
  ['claude', { CLAUDE_CODE_ENTRYPOINT: 'sdk-cli' }, undefined, true],
  ['claude', { CLAUDE_CODE_SESSION_ATTENDED: '1' }, undefined, false],
  ['codex', {}, 'exec', true],
  ['codex', {}, 'user', false],
])('after a prompt in %s with %o and trigger %s, the alarm rings on: %s', async (host, env, turn_trigger, rings) => {
  const project = await withGoal();
  await project.ctl('block', 'help');
  const session = hookSession(project, host, 'next', { hook: env, shell: {} });
  session.record({ type: 'event_msg', payload: { type: 'task_started', turn_attribution: { turn_trigger } } });
  await session.hook('UserPromptSubmit', { prompt: 'again' });
  expect(!!(await project.status()).alarm).toBe(rings);
});
