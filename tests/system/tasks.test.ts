import { describe, expect, test } from 'vitest';
import { openProject } from '../support/project.ts';

async function planned(...tasks: string[]) {
  const project = await openProject();
  await project.set('Fix the app', '--check', './check.sh', ...tasks.flatMap((task) => ['--task', task]));
  return { project, agent: await project.worker() };
}

describe('US-006 FR-008: re-planning', () => {
  test('after a failure the agent sees what was tried, also after a compaction; finished tasks stay', async () => {
    const { project, agent } = await planned('Read the logs', 'Patch the driver');
    await agent.ctl('task', 'done', 't1');
    const { out } = await agent.ctl('task', 'fail', 't2', 'the driver is closed source');
    expect(out).toMatch(/1 of 3[\s\S]*another approach[\s\S]*closed source/);
    expect((await agent.start('compact')).context).toMatch(/closed source[\s\S]*Next task, t2/);
    expect((await agent.stop()).hold).toContain('closed source');
    expect((await agent.ctl('task', 'fail', 't1', 'oops')).code).toBe(3);
    const goal = await project.goal();
    expect(goal.tasks.map(({ status }: any) => status)).toEqual(['done', 'failed']);
    expect(goal.progress.map(({ action }: any) => action)).toContain('re-planning');
  });

  test('strikes are per task and consecutive', async () => {
    const { project, agent } = await planned('a', 'b');
    for (const id of ['t1', 't1', 't2']) await agent.ctl('task', 'fail', id, 'no');
    await agent.ctl('task', 'done', 't1');
    await agent.ctl('task', 'fail', 't2', 'no');
    expect(await project.goal()).toMatchObject({ status: 'active', retry_counts: { t2: 2 } });
  });

  test('the third failure blocks the goal and sounds the alarm; unblocking grants three more', async () => {
    const { project, agent } = await planned('a');
    await agent.ctl('task', 'fail', 't1', 'first');
    await agent.ctl('task', 'add', 'Another way');
    for (const why of ['second', 'third']) await agent.ctl('task', 'fail', 't1', why);
    expect(await project.goal()).toMatchObject({
      blocked_kind: 'strikes',
      blockers: [expect.stringContaining('3 times in a row: third')],
    });
    expect(project.sounds).toEqual(['blocked']);
    await project.ctl('unblock');
    await agent.ctl('task', 'fail', 't1', 'fourth');
    expect((await project.goal()).status).toBe('active');
  });

  test('a task belongs to one session, and the others are pointed elsewhere', async () => {
    const { project, agent } = await planned('a', 'b');
    const second = await project.worker('second');
    await second.slash('start');
    await agent.ctl('task', 'start', 't1');
    expect(await second.ctl('task', 'start', 't1')).toMatchObject({
      code: 3,
      err: expect.stringContaining('Take t2 instead'),
    });
    expect((await second.stop()).hold).toContain('Next task, t2');
    expect((await project.ctl('status')).out).toContain('claude worker: worker, working, on t1');
    await agent.end();
    expect((await second.ctl('task', 'start', 't1')).code).toBe(0);
  });

  test('one tool call can note, add, start and finish, and is all or nothing', async () => {
    const { project } = await planned('a');
    expect((await project.rpc('goal.progress', { note: 'lost', done: 't9' })).error.message).toContain('Valid ids: t1');
    expect((await project.rpc('goal.progress', {})).error.code).toBe(-32602);
    await project.rpc('goal.progress', { note: 'kept', done: 't1', add: ['b'], start: 't2' });
    const goal = await project.goal();
    expect(goal.tasks.map(({ status }: any) => status)).toEqual(['done', 'in_progress']);
    expect(goal.progress.filter(({ action }: any) => action === 'note')).toMatchObject([{ note: 'kept' }]);
  });
});

describe('ERR-015: three failures with no new task', () => {
  test('block with "No alternative approaches found"', async () => {
    const { project, agent } = await planned('a');
    for (let failures = 0; failures < 3; failures++) await agent.ctl('task', 'fail', 't1', 'no');
    expect((await project.goal()).blockers).toContain('No alternative approaches found');
  });
});

describe('ERR-009 FR-014: a task for an unknown criterion', () => {
  test('is refused with the valid ids', async () => {
    const { project } = await planned();
    expect(await project.ctl('task', 'add', 'x', '--for', 'c4')).toMatchObject({
      code: 2,
      err: expect.stringContaining('Valid ids: c1.'),
    });
    expect((await project.goal()).tasks).toEqual([]);
  });
});

describe('ERR-007: a hundred finished tasks and no criterion met', () => {
  test('log that the goal may be mis-specified, and it carries on', async () => {
    const { project } = await planned(...Array.from({ length: 100 }, (_, index) => `Task ${index}`));
    await Promise.all(Array.from({ length: 100 }, (_, index) => project.rpc('task.done', { id: `t${index + 1}` })));
    expect(project.history().filter(({ note }) => note.startsWith('Goal may be mis-specified'))).toHaveLength(1);
    expect((await project.ctl('status')).out).toMatch(/Goal active[\s\S]*100 of 100 are done/);
  });
});

describe('FR-011: the progress log', () => {
  test('keeps the newest thousand entries, and the history keeps all, with who, through what and why', async () => {
    const { project, agent } = await planned();
    for (let batch = 0; batch < 11; batch++) {
      await Promise.all(
        Array.from({ length: 100 }, (_, index) => project.rpc('goal.note', { text: `note ${batch}-${index}` })),
      );
    }
    await agent.ctl('note', 'the last');
    expect(project.context().state.goal.progress).toHaveLength(1_000);
    const notes = project.history().filter(({ action }) => action === 'note');
    expect(notes).toHaveLength(1_101);
    expect(notes.at(-1)).toMatchObject({
      note: 'the last',
      actor: { role: 'agent', via: 'terminal', session: 'worker' },
    });
  });
});
