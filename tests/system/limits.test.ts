import { appendFileSync, mkdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { openProject } from '../support/project.ts';

const PRINTS = { 'check.sh': '#!/bin/sh\ncat app.txt\ngrep -q "^0 fail" app.txt\n', 'app.txt': '99 failures' };

/** Stops until the agent is let go, and counts the holds. */
async function holdsUntilFree(agent: any, between: (turn: number) => unknown = () => {}) {
  for (let holds = 0; holds < 40; holds++) {
    await between(holds);
    if (!(await agent.stop({ stop_hook_active: holds > 0 })).hold) return holds;
  }
  return Number.POSITIVE_INFINITY;
}

describe('every loop ends', () => {
  test('an agent that only talks is let go after three holds and a fresh run, with one alarm', async () => {
    const project = await openProject();
    await project.set();
    const agent = await project.worker();
    const busywork = async (turn: number) => {
      await agent.ctl('task', 'add', `Plan ${turn}`);
      await agent.ctl('task', 'done', `t${turn + 1}`);
    };
    expect(await holdsUntilFree(agent, busywork)).toBe(3);
    expect(project.runs()).toBe(2);
    expect(await project.goal()).toMatchObject({ status: 'blocked', blocked_kind: 'no_progress' });
    expect((await agent.stop()).notice).toContain('No progress');
    expect(project.sounds).toEqual(['blocked']);

    await project.ctl('unblock');
    expect(await holdsUntilFree(agent)).toBe(3);
  });

  test('also when the check prints something else every time', async () => {
    const project = await openProject({ files: { 'check.sh': '#!/bin/sh\necho "FAIL with seed $$"\nexit 1\n' } });
    const criterion = { description: 'x', verify_command: './check.sh', verify_pattern: 'seed (\\d+)' };
    await project.rpc('goal.set', { statement: 'x', criteria: [criterion] });
    expect(await holdsUntilFree(await project.worker())).toBe(3);
  });

  test('one that edits without changing the failure is let go after ten', async () => {
    const project = await openProject();
    await project.set();
    const agent = await project.worker();
    expect(await holdsUntilFree(agent, (turn) => agent.edit({ 'notes.txt': `${turn}` }))).toBe(10);
  });

  test('one whose failure keeps changing ends at its budget of stops', async () => {
    const project = await openProject();
    await project.set('x', '--check', './check.sh', '--max-stops', '12');
    const agent = await project.worker();
    expect(await holdsUntilFree(agent, (turn) => agent.edit({ 'app.txt': `try ${turn}` }))).toBe(12);
    expect(await project.goal()).toMatchObject({
      blocked_kind: 'budget',
      blockers: ['The budget of 12 stops is spent'],
    });
  });

  test('one whose failures fall is never blocked, even while a test prints ECONNREFUSED', async () => {
    const project = await openProject({ files: PRINTS });
    await project.set();
    const agent = await project.worker();
    const improve = (turn: number) =>
      agent.edit({ 'app.txt': `${15 - turn} failures\nError: connect ECONNREFUSED 127.0.0.1:5432` });
    expect(await holdsUntilFree(agent, improve)).toBe(15);
    expect((await project.goal()).status).toBe('achieved');
  });

  test('edits are work, also in a folder where tools usually write', async () => {
    const project = await openProject();
    await project.set();
    const agent = await project.worker();
    expect(await holdsUntilFree(agent, (turn) => agent.edit({ 'reports/summary.md': `draft ${turn}` }))).toBe(10);
  });

  test('one that will not claim is let go too', async () => {
    const project = await openProject();
    await project.set('Write the docs');
    expect(await holdsUntilFree(await project.worker())).toBe(3);
    expect((await project.goal()).blockers[0]).toContain('no claim');
  });

  test('a check that passes on the last fresh run achieves instead', async () => {
    const project = await openProject();
    await project.set('x', '--check', `test -f ${project.home}/ready`);
    const agent = await project.worker();
    await holdsUntilFree(agent, (turn) => turn === 3 && appendFileSync(`${project.home}/ready`, ''));
    expect((await project.goal()).status).toBe('achieved');
  });

  test('status predicts every answer', async () => {
    const project = await openProject();
    await project.set('x', '--check', './check.sh', '--max-stops', '1');
    const agent = await project.worker();
    const predicted = async () => (await agent.ctl('status', '--json')).json.stop.answer;
    expect(await predicted()).toBe('hold');
    project.write({ 'app.txt': 'b' });
    expect(await predicted()).toBe('wait');
    expect((await agent.stop()).hold).toBeDefined();
    expect(await predicted()).toBe('block');
    expect((await agent.stop()).hold).toBeUndefined();
    expect(await predicted()).toBe('allow');
  });
});

describe('FR-009: blockers that goald finds', () => {
  test('a missing program is "could not check", the user is told, and the third blocks', async () => {
    const project = await openProject();
    await project.set('x', '--check', './missing.sh');
    const agent = await project.worker();
    expect((await agent.stop()).notice).toContain('could not check c1 (./missing.sh): ./missing.sh was not found');
    expect(await holdsUntilFree(agent, (turn) => agent.edit({ 'a.txt': `${turn}` }))).toBe(1);
    expect((await project.goal()).blocked_kind).toBe('environment');
  });

  test.each(['Error: getaddrinfo ENOTFOUND registry.example', 'EACCES: permission denied, open /srv/db'])(
    '%s, when it persists',
    async (line) => {
      const project = await openProject({ files: { ...PRINTS, 'app.txt': line } });
      await project.set();
      await holdsUntilFree(await project.worker());
      expect(await project.goal()).toMatchObject({
        blocked_kind: 'environment',
        blockers: [expect.stringContaining(line)],
      });
    },
  );
});

describe('budgets', () => {
  const reply = (id: string, at: number, usage: object) =>
    `${JSON.stringify({ type: 'assistant', timestamp: new Date(at).toISOString(), message: { id, usage } })}\n`;

  test("tokens count once a reply, without cached input or what came before the goal, and with subagents'", async () => {
    const project = await openProject();
    await project.set('x', '--check', './check.sh', '--max-tokens', '1000');
    const agent = await project.worker();
    const now = project.clock.now();
    const usage = {
      input_tokens: 100,
      cache_creation_input_tokens: 10,
      cache_read_input_tokens: 5_000,
      output_tokens: 20,
    };
    appendFileSync(
      agent.transcript,
      `${reply('old', now - 1, usage)}not json "usage"\n${reply('m1', now, usage).repeat(2)}{"half`,
    );
    mkdirSync(`${project.home}/worker/subagents`, { recursive: true });
    appendFileSync(`${project.home}/worker/subagents/agent-1.jsonl`, reply('s1', now, { output_tokens: 5 }));
    expect((await agent.stop()).hold).toContain('135/1000 tokens');

    await project.restart();
    appendFileSync(agent.transcript, `\n${reply('m2', now, { output_tokens: 900 })}`);
    await agent.shell('ls');
    await project.pass(200);
    await project.until(({ goal }) => goal.usage.tokens === 1_035);
    expect((await agent.shell('ls')).context).toContain('The budget of 1000 tokens is spent. Start nothing new');
    expect((await agent.shell('ls')).context).toBeUndefined();
    expect((await agent.stop()).hold).toBeUndefined();
    expect((await project.goal()).blocked_kind).toBe('budget');
  });

  test('a last reply that is written after the Stop that achieved the goal still counts', async () => {
    const project = await openProject();
    await project.set();
    const agent = await project.worker();
    await agent.edit({ 'app.txt': 'fixed' });
    expect((await agent.stop()).notice).toBe('Goal achieved: Fix the app\n1 check passed');
    const now = project.clock.now();
    appendFileSync(
      agent.transcript,
      reply('last', now, { output_tokens: 7 }) + reply('later', now + 1, { output_tokens: 100 }),
    );
    await project.pass(200);
    expect((await project.until(({ goal }) => goal.usage.tokens)).goal.usage.tokens).toBe(7);
  });

  test('a goal that is met is achieved, though its budget is spent', async () => {
    const project = await openProject();
    await project.set('x', '--check', './check.sh', '--max-stops', '1');
    const agent = await project.worker();
    await agent.stop();
    await agent.edit({ 'app.txt': 'fixed' });
    expect((await agent.stop()).notice).toContain('Goal achieved');
  });
});

describe('waiting is not quitting', () => {
  test.each([
    ['a subagent', { background_tasks: [{ id: 'a1', type: 'subagent', status: 'running' }] }],
    ['a wake-up', { session_crons: [{ id: 'cron', prompt: 'look again' }] }],
  ])('%s lets the agent stop every time, with no strike, until the stops are spent', async (_name, payload) => {
    const project = await openProject();
    await project.set('x', '--check', './check.sh', '--max-stops', '6');
    const agent = await project.worker();
    for (let stops = 0; stops < 6; stops++) expect((await agent.stop(payload)).hold).toBeUndefined();
    expect(await project.goal()).toMatchObject({ status: 'active', usage: { stops: 6 }, allowance: { idle: 0 } });
    expect((await agent.stop(payload)).notice).toContain('The budget of 6 stops is spent');
    expect(await project.goal()).toMatchObject({ status: 'blocked', blocked_kind: 'budget' });
  });

  test.each(['shell', 'monitor'])('a background %s is no reason to stop, and the hold says to snooze', async (type) => {
    const project = await openProject();
    await project.set();
    const agent = await project.worker();
    const server = { background_tasks: [{ id: 'dev', type, status: 'running', command: 'npm run dev' }] };
    expect((await agent.stop()).hold).not.toContain('snooze');
    expect((await agent.stop(server)).hold).toContain('goalctl snooze');
    await agent.ctl('snooze', '10m', 'the build');
    expect((await agent.stop(server)).hold).toBeUndefined();
  });

  test.each([{ permission_mode: 'plan' }, { agent_id: 'sub' }])('%o is never held', async (payload) => {
    const project = await openProject();
    await project.set();
    expect((await (await project.worker()).stop(payload)).hold).toBeUndefined();
  });

  test('during a snooze nobody is held, and the checks go on and achieve with no model turn', async () => {
    const project = await openProject();
    await project.set('x', '--check', `test -f ${project.home}/deployed`);
    const agent = await project.worker();
    await agent.ctl('snooze', '2h', 'waiting for the deploy');
    expect((await agent.stop()).hold).toBeUndefined();
    expect((await project.ctl('status')).out).toContain('waiting for the deploy');
    await project.pass(30 * 60_000);
    expect((await project.status()).alarm).toBeNull();
    appendFileSync(`${project.home}/deployed`, '');
    await project.pass(70_000);
    await project.pass(5_000);
    expect(await project.status()).toMatchObject({ goal: { status: 'achieved' }, alarm: { kind: 'achieved' } });
  });

  test('a snooze expires, and cannot be renewed for ever', async () => {
    const project = await openProject();
    await project.set();
    const agent = await project.worker();
    expect((await agent.ctl('snooze', '13h', 'sleep')).code).toBe(2);
    for (let snoozes = 0; snoozes < 12; snoozes++) expect((await agent.ctl('snooze', '10s', 'again')).code).toBe(0);
    expect(await agent.ctl('snooze', '10s', 'again')).toMatchObject({
      code: 3,
      err: expect.stringContaining('goalctl block'),
    });
    await project.pass(11_000);
    expect((await agent.stop()).hold).toBeDefined();
  });
});
