import { describe, expect, test } from 'vitest';
import { pause } from '../../shared/goal/lifecycle.ts';
import { GATE, GATE_FILES, openGate } from '../support/gate.ts';
import { goalctl, openProject } from '../support/project.ts';
import { eventually } from '../support/scratch.ts';

describe('US-007 FR-007: /goal', () => {
  test('every lifecycle command is answered with no model turn, and is in context.json at once', async () => {
    const project = await openProject();
    const session = project.session();
    expect((await session.slash('')).text).toMatch(/No goal is set[\s\S]*Usage/);
    const steps = [
      ['set Fix the app --check ./check.sh', 'active'],
      ['status', 'active'],
      ['', 'active'],
      ['pause', 'paused'],
      ['resume', 'active'],
      ["block it's the database", 'blocked'],
      ['achieved good enough', 'achieved'],
    ];
    for (const [line = '', status] of steps) {
      expect(await session.slash(line)).toEqual({ text: expect.stringContaining(`Goal ${status}`), prompt: undefined });
      expect(project.context().state.goal.status).toBe(status);
    }
    await session.slash('clear');
    expect(project.context().state.goal).toBeNull();
  });

  test('unblock is refused while only the review is left, until the files change', async () => {
    const project = await openProject();
    await project.set('Fix the app', '--check', './check.sh', '--manual', 'Docs');
    const agent = await project.worker();
    await agent.edit({ 'app.txt': 'fixed' });
    await agent.ctl('claim', 'c2', 'Wrote them');
    await agent.stop();
    await project.ctl('silence');
    expect(await project.ctl('unblock')).toMatchObject({ code: 3, err: expect.stringContaining('goalctl accept') });
    expect((await project.ctl('status', '--json')).json.alarms).toEqual([]);
    project.write({ 'app.txt': 'broken again' });
    expect((await project.ctl('unblock')).code).toBe(0);
  });

  test('unblock, and resume --start, put the agent back to work', async () => {
    const project = await openProject();
    await project.set();
    const agent = await project.worker();
    await agent.ctl('block', 'Which database?');
    expect((await agent.slash('pause')).text).toMatch(/continue it with `\/goal unblock`\.$/);
    expect((await agent.slash('unblock')).prompt).toContain('Fix the app');
    await agent.slash('pause');
    expect((await agent.slash('resume --start')).prompt).toContain('Fix the app');
  });

  test('a mistyped verb gets a suggestion, not a new goal', async () => {
    const project = await openProject();
    expect(await project.session().slash('stauts')).toEqual({
      text: expect.stringContaining('/goal status'),
      prompt: undefined,
    });
    expect((await project.session().slash('wait')).text).toContain('Run `goalctl wait` in a terminal');
    expect((await project.session().slash('pause --help')).text).toContain('Usage: /goal pause');
  });

  test('an ordinary message changes no goal, however long', async () => {
    const project = await openProject();
    await project.set();
    const agent = await project.worker();
    for (const prompt of ['clear', '/goal abandon', 'x'.repeat(2 ** 20)]) {
      expect((await agent.prompt(prompt)).output).toEqual({});
    }
    expect((await project.goal()).status).toBe('active');
  });

  test('status shows criteria, tasks, progress and blockers at a glance', async () => {
    const project = await openProject();
    await project.set('Fix the \u001b[2Japp', '--check', './check.sh', '--check', 'true', '--task', 'Look');
    await project.ctl('block', 'Which database?');
    const { out } = await project.ctl('status');
    expect(out).toMatch(
      /Goal blocked \(user\)[\s\S]*Which database\?[\s\S]*\[ \] \.\/check\.sh.*exit 1[\s\S]*\[x\] true[\s\S]*\[ \] Look[\s\S]*Recent progress[\s\S]*goalctl unblock/,
    );
    expect(out).not.toContain('\u001b');
    expect((await project.ctl('status', '--line')).out).toBe('goal blocked 1/2 · Fix the app\n');
  });

  test('status --watch prints each change', async () => {
    const project = await openProject();
    await project.set();
    const stop = new AbortController();
    const lines: string[] = [];
    const watching = goalctl(project, ['status', '--watch', '--line'], {
      signal: stop.signal,
      onOutput: (text) => lines.push(text),
    });
    await eventually(() => lines.length > 0);
    await project.ctl('pause');
    await eventually(() => lines.at(-1)?.includes('paused'));
    stop.abort();
    expect((await watching).code).toBe(0);
  });

  test.each([['achieved'], ['abandon'], ['clear']])(
    'REQ-023-134: %s needs --yes where nobody can be asked',
    async (verb) => {
      const project = await openProject();
      await project.set();
      expect(await project.ctl(verb)).toMatchObject({ code: 3, err: expect.stringContaining('--yes') });
      expect((await project.goal()).status).toBe('active');
    },
  );
});

describe('FR-010 ERR-003: an invalid transition', () => {
  test('is refused with the next step, logged, and changes nothing', async () => {
    const project = await openProject();
    expect(await project.ctl('pause')).toMatchObject({
      code: 3,
      err: expect.stringContaining('There is no goal to pause'),
    });
    await project.set();
    await project.ctl('pause');
    expect((await project.ctl('block', 'why')).err).toMatch(/Cannot block a goal that is paused.*goalctl resume/);
    expect((await project.rpc('goal.unblock')).result).toBe(false);
    expect(project.logs()).toContainEqual(expect.objectContaining({ msg: 'invalid transition', move: 'unblock' }));
    expect((await project.goal()).status).toBe('paused');
  });
});

describe('FR-017: abandoning', () => {
  test('keeps the reason and the time, makes no sound, and is final', async () => {
    const project = await openProject();
    await project.set();
    await project.ctl('abandon', 'priorities', 'changed', '--yes');
    expect((await project.ctl('status')).out).toMatch(/Goal abandoned[\s\S]*Reason: priorities changed/);
    expect((await project.goal()).abandoned_at).not.toBeNull();
    expect((await project.ctl('resume')).err).toContain('final');
    expect(project.sounds).toEqual([]);
  });

  test.each([
    ['abandon', 'abandoned'],
    ['pause', 'paused'],
  ])('%s releases a waiting Stop at once and ends its check', async (verb, status) => {
    const project = await openProject({ files: GATE_FILES });
    const gate = await openGate(project);
    await project.rpc('goal.set', { statement: 'x', criteria: [{ description: 'x', verify_command: GATE }] });
    const run = await gate.started();
    const stop = (await project.worker()).stop();
    await eventually(() => project.stopsWaiting('worker') > 0);
    await project.ctl(verb, '--yes');
    expect((await stop).hold).toBeUndefined();
    run.finish(0);
    await run.ended;
    expect((await project.until(({ evaluating }) => !evaluating)).goal.status).toBe(status);
  });

  test('a pause that is saved together with the decision to wait starts no check', async () => {
    const project = await openProject();
    await project.set();
    const agent = await project.worker();
    await agent.shell('make');
    project.onceStopHasLooked(() => project.updateAtOnce((change) => pause(change, change.state.goals[0])));
    expect((await agent.stop()).hold).toBeUndefined();
    await project.until(({ evaluating }) => !evaluating);
    expect(project.runs()).toBe(1);
  });
});

describe('ERR-016: achievement with criteria unmet', () => {
  test('takes an override, which says so everywhere', async () => {
    const project = await openProject();
    await project.set();
    await project.ctl('complete', 'shipped by hand', '--yes');
    expect(await project.goal()).toMatchObject({
      status: 'achieved',
      ending: { how: 'overridden' },
      criteria: [{ status: 'pending' }],
    });
    expect((await project.ctl('receipt')).out).toMatch(/Not proven: overridden by \S+ \(terminal\).*shipped by hand/);
    expect(await project.ctl('wait')).toMatchObject({ code: 1, out: expect.stringContaining('overridden') });
    expect(project.sounds).toEqual(['achieved']);
  });
});

describe('wait', () => {
  test.each<[string, number, string, (project: any, agent: any) => unknown]>([
    ['proven', 0, 'Goal achieved', (project, agent) => [project.write({ 'app.txt': 'fixed' }), agent.stop()][1]],
    [
      'finished by a worker that left without a Stop',
      0,
      'Goal achieved',
      (project, agent) => [project.write({ 'app.txt': 'fixed' }), agent.end()][1],
    ],
    ['blocked', 1, 'Which database?', (_project, agent) => agent.ctl('block', 'Which database?')],
    ['abandoned', 1, 'abandoned', (project) => project.ctl('abandon', '--yes')],
    ['cleared', 1, 'cleared', (project) => project.ctl('clear', '--yes')],
    ['left by its last worker', 1, 'last worker ended', (_project, agent) => agent.end()],
  ])('for a goal that is %s exits %i', async (_name, code, reason, happen) => {
    const project = await openProject();
    await project.set();
    const agent = await project.worker();
    const asked = project.requested('goal.changed');
    const waiting = project.ctl('wait');
    await asked;
    await happen(project, agent);
    expect(await waiting).toMatchObject({ code, out: expect.stringContaining(reason) });
  });

  test('gives up at its timeout', async () => {
    const project = await openProject();
    await project.set();
    expect(await project.ctl('wait', '--timeout', '50ms')).toMatchObject({
      code: 1,
      out: 'The goal is still active after 50ms.\n',
    });
  });
});
