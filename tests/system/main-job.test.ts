import { describe, expect, test } from 'vitest';
import { openProject } from '../support/project.ts';

describe('US-005 FR-005: the Stop hook', () => {
  test('holds a worker with the failing output, and lets it go once the check passes', async () => {
    const project = await openProject();
    await project.set();
    const agent = await project.worker();

    const { hold } = await agent.stop({ last_assistant_message: 'All tests pass.' });
    expect(hold).toMatch(/^Goal not achieved\. Remaining: \[\.\/check\.sh\]\. Continue working\./);
    expect(hold).toContain('FAIL: app.txt says broken');
    expect(hold).toContain('goalctl block');

    await agent.edit({ 'app.txt': 'fixed' });
    const answer = await agent.stop({ stop_hook_active: true });
    expect(answer.hold).toBeUndefined();
    expect(answer.notice).toContain('Goal achieved: Fix the app');
    expect(await project.goal()).toMatchObject({ status: 'achieved', ending: { how: 'proven' } });
    expect(project.sounds).toContain('achieved');
  });
});

describe('US-003 FR-002 FR-015: the goal is in every session start', () => {
  test.each(['startup', 'resume', 'clear', 'compact', 'fork'])('after %s', async (source) => {
    const project = await openProject();
    await project.set('Fix the app', '--check', './check.sh', '--check', 'true', '--constraint', 'Keep the API');
    const { context, notice } = await project.session().start(source);
    for (const shown of [context, notice]) {
      expect(shown).toContain('Fix the app');
      expect(shown).toContain('[ ] ./check.sh');
      expect(shown).toContain('[x] true');
    }
    expect(context).toContain('## Active Goal');
    expect(context).toContain('Keep the API');
    expect(context).toContain('Continue working toward this goal.');
  });

  test('with no goal, the line of the spec is shown and the agent offers one', async () => {
    const { context, notice } = await (await openProject()).session().start();
    expect(notice).toBe('No active goal. Use /goal set <statement> to define one.');
    expect(context).toMatch(/^No active goal\. Use \/goal set <statement> to define one\.\n.*offer once/);
  });

  test('a blocked goal follows that line, with its reason', async () => {
    const project = await openProject();
    await project.set();
    await project.ctl('block', 'Which database?');
    const { context, notice } = await project.session().start();
    for (const shown of [context, notice]) expect(shown).toMatch(/^No active goal\.[\s\S]*Which database\?/);
  });

  test('an abandoned goal is not brought back by a compaction', async () => {
    const project = await openProject();
    await project.set();
    const agent = await project.worker();
    await project.ctl('abandon', '--yes');
    expect((await agent.start('compact')).context).not.toContain('Fix the app');
  });

  test('the goal outlives the daemon', async () => {
    const project = await openProject();
    await project.set();
    const agent = await project.worker();
    await project.restart();
    expect((await agent.stop()).hold).toContain('Fix the app');
  });

  test('the largest goal still fits what a host takes in', async () => {
    const project = await openProject();
    const long = (label: string) => `${label} ${'é'.repeat(1_900)}`;
    const many = (label: string) => Array.from({ length: 49 }, (_, index) => long(`${label}${index}`));
    const criteria = [
      { description: 'check', verify_command: './check.sh' },
      ...many('c').map((description) => ({ description })),
    ];
    project.write({ 'app.txt': 'x'.repeat(50_000) });
    await project.rpc('goal.set', {
      statement: '語'.repeat(512),
      brief: 'b'.repeat(16_000),
      criteria,
      constraints: many('r'),
    });
    const agent = project.session();
    await agent.ctl('task', 'add', long('task'));
    await agent.ctl('task', 'fail', 't1', long('why'));
    expect((await agent.start()).context?.length).toBeLessThan(10_000);
    expect(Buffer.byteLength((await agent.stop()).hold ?? '')).toBeLessThan(8_000);
  });
});

describe('REQ-023-107: with the daemon down', () => {
  test('hooks inject the goal, hold once and never achieve; status reads the file', async () => {
    const project = await openProject();
    await project.set();
    await project.stopDaemon();
    project.write({ 'app.txt': 'fixed' });
    const agent = project.session();

    expect((await agent.start()).context).toContain('Fix the app');
    expect((await agent.stop()).hold).toContain('Goal not achieved.');
    const second = await agent.stop({ stop_hook_active: true });
    expect(second.hold).toBeUndefined();
    expect(second.notice).toContain('not achieved');
    expect((await agent.shell('rm -r .goald')).denied).toContain('goalctl block');
    expect((await project.ctl('status', '--json')).json).toMatchObject({
      goal: { status: 'active' },
      daemon: { running: false },
    });
    expect(await project.ctl('note', 'hello')).toMatchObject({
      code: 4,
      err: expect.stringContaining('goalctl daemon start'),
    });
  });

  test('an edit of the context file made since then is seen', async () => {
    const project = await openProject();
    await project.set();
    await project.stopDaemon();
    expect((await project.ctl('status', '--json')).json.draft).toBeNull();
    project.write({ '.goald/context.json': project.read('.goald/context.json').replace('"active"', '"achieved"') });
    expect((await project.ctl('status', '--json')).json).toMatchObject({
      goal: { status: 'active' },
      draft: { status: 'achieved' },
    });
  });

  test('a bystander is still not held', async () => {
    const project = await openProject();
    await project.set();
    await project.worker();
    await project.stopDaemon();
    expect((await project.session('other').stop()).hold).toBeUndefined();
  });
});
