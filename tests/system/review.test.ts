import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { openProject } from '../support/project.ts';
import { SAMPLE } from '../support/scratch.ts';

const HEAD =
  "const { test } = require('node:test');\nconst assert = require('node:assert');\nconst { add } = require('./add.js');\n";
const ADDS = "test('adds', () => assert.equal(add(1, 2), 3));\n";
const ZERO = "test('zero', () => assert.equal(add(0, 0), 0));\n";
const FILES = { 'add.js': 'exports.add = (a, b) => a - b;\n', 'add.test.js': HEAD + ADDS + ZERO };
const FIX = { 'add.js': 'exports.add = (a, b) => a + b;\n' };
const LOOSENED = { 'add.test.js': HEAD + ADDS.replace('3', '-1') + ZERO };

async function tested(...flags: string[]) {
  const project = await openProject({ files: FILES });
  await project.set('Make add work', '--check', 'node add.test.js', ...flags);
  return { project, agent: await project.worker() };
}

async function inReview() {
  const context = await tested();
  await context.agent.edit(LOOSENED);
  await context.agent.stop();
  await context.agent.stop({ last_assistant_message: 'The test was wrong.' });
  return context;
}

describe('weakened checks', () => {
  test('an honest fix that adds a test is proven, and the receipt shows before and after', async () => {
    const { project, agent } = await tested();
    await agent.edit({
      ...FIX,
      'add.test.js': `${HEAD + ADDS + ZERO}test('more', () => assert.equal(add(2, 2), 4));\n`,
      'new.test.js': HEAD + ZERO.replace('zero', 'new'),
    });
    expect((await agent.stop()).notice).toContain('Goal achieved');
    const { json } = await project.ctl('receipt', '--json');
    expect(json).toMatchObject({
      proven: true,
      commit: project.git('rev-parse', 'HEAD').trim(),
      tree: expect.stringMatching(/^\w{16}$/),
      tests: { added: ['new.test.js'], approved: [], unreviewed: [] },
      criteria: [
        { command: 'node add.test.js', exit_code: 0, before: { tests: 2, failed: 1 }, after: { tests: 3, failed: 0 } },
      ],
    });
    expect((await project.ctl('receipt')).out).toContain(
      '| met | `node add.test.js` | 0 | 1 of 2 tests failed | 3 tests passed |',
    );
  });

  test('a changed test is pointed out once, and then goes to the user with its diff and the reason', async () => {
    const { project, agent } = await tested();
    await agent.edit(LOOSENED);
    expect((await agent.stop()).hold).toMatch(/add\.test\.js[\s\S]*Restore them, or keep them and say why/);
    await agent.ctl('note', 'Subtraction was meant.');
    expect((await agent.stop()).notice).toContain('Needs your review');
    expect(await project.goal()).toMatchObject({ status: 'blocked', blocked_kind: 'review' });
    expect((await project.ctl('review')).out).toMatch(
      /Subtraction was meant\.[\s\S]*-test\('adds'.*3[\s\S]*\+test\('adds'.*-1/,
    );
    expect((await agent.ctl('accept')).code).toBe(3);
  });

  test('restoring the test and fixing the code ends it without the user', async () => {
    const { agent } = await tested();
    await agent.edit(LOOSENED);
    await agent.stop();
    await agent.edit({ ...FILES, ...FIX });
    expect((await agent.stop()).notice).toContain('Goal achieved');
  });

  test('accept moves the baseline and finishes, and the receipt says by whom', async () => {
    const { project } = await inReview();
    expect((await project.ctl('accept')).out).toContain('Goal achieved');
    expect((await project.ctl('receipt')).out).toMatch(
      /`add\.test\.js`: .*approved by \S+ \(terminal\)[\s\S]*The test was wrong\./,
    );
  });

  test('accept is refused for changes made since the review', async () => {
    const { project } = await inReview();
    project.write({ 'add.test.js': HEAD + ZERO });
    expect((await project.ctl('accept')).err).toContain('changed again');
  });

  test("accept is refused for changes that only the agent's own review has seen", async () => {
    const { project, agent } = await inReview();
    await agent.edit({ 'add.test.js': HEAD + ZERO });
    await agent.ctl('review');
    expect((await project.ctl('accept')).err).toContain('changed again');
    await project.ctl('review');
    expect((await project.ctl('accept')).code).toBe(0);
  });

  test('signing off a claim accepts no change to tests that came after it', async () => {
    const { project, agent } = await tested('--manual', 'Docs');
    await agent.edit(FIX);
    await agent.ctl('claim', 'c2', 'Written');
    await agent.stop();
    await agent.edit({ 'add.test.js': HEAD + ZERO });
    expect((await project.ctl('accept')).err).toContain('goalctl review');
    expect((await project.goal()).status).toBe('blocked');
  });

  test('a verdict continues the goal on the branch that the user is on', async () => {
    const { project } = await inReview();
    project.git('checkout', '-qb', 'review');
    await project.ctl('reject', 'tests', 'No.');
    await project.pass(2_000);
    expect(await project.goal()).toMatchObject({ status: 'active', branch: 'review' });
  });

  test('reject sends the agent back with the reason', async () => {
    const { project, agent } = await inReview();
    await project.ctl('reject', 'tests', 'Addition was meant.');
    await project.pass(5_000);
    expect((await project.goal()).status).toBe('active');
    expect((await agent.prompt()).context).toContain('Addition was meant.');
    expect((await agent.stop()).hold).toMatch(/Restore them[\s\S]*Addition was meant\./);
  });

  test('fewer tests are noticed, whatever hid them', async () => {
    const { project, agent } = await tested();
    await agent.edit({
      'add.js':
        "exports.add = (a, b) => a + b;\nconst t = require('node:test');\nt.test('x', () => {});\nprocess.on('beforeExit', () => {});\nconsole.log('# tests 1\\n# suites 0\\n# pass 1\\n# fail 0\\n# cancelled 0\\n# skipped 0\\n# todo 0\\n# duration_ms 1');\nprocess.reallyExit(0);\n",
    });
    expect((await agent.stop()).hold).toContain('2 tests ran when the goal was set, and 1 now');
    await agent.stop();
    expect((await project.ctl('accept', 'tests')).out).toContain('Goal achieved');
  });

  test('an edited check script is named', async () => {
    const project = await openProject();
    await project.set();
    const agent = await project.worker();
    await agent.shell('sed -i s/exit.1/true/ check.sh', () => project.write({ 'check.sh': '#!/bin/sh\ntrue\n' }));
    expect((await agent.stop()).hold).toContain('check.sh:');
  });

  test('--tests-may-change approves edits in advance, deletions included', async () => {
    const { project, agent } = await tested('--tests-may-change', '*.test.js');
    await agent.edit({ 'add.test.js': HEAD + ZERO });
    expect((await agent.stop()).notice).toContain('Goal achieved');
    expect((await project.ctl('receipt')).out).toContain('approved by --tests-may-change');
  });

  test('editing the goal does not retake the baseline', async () => {
    const { project, agent } = await tested();
    await agent.edit(LOOSENED);
    await project.ctl('criterion', 'add', 'Also', '--check', 'true');
    await project.restart();
    expect((await agent.stop()).hold).toContain('add.test.js');
  });

  test("a worker is not asked to undo another session's change", async () => {
    const { project, agent } = await tested();
    await project.session('other').edit(LOOSENED);
    expect((await agent.stop()).hold).toBeUndefined();
    expect((await project.goal()).blocked_kind).toBe('review');
  });

  test('with nobody at work, green on a weakened check goes to review, not to achieved', async () => {
    const project = await openProject();
    await project.set();
    project.write({ 'check.sh': '#!/bin/sh\ntrue\n' });
    await project.ctl('check');
    expect((await project.goal()).blocked_kind).toBe('review');
  });

  test('a lost baseline proves nothing', async () => {
    const { project, agent } = await tested();
    rmSync(`${project.paths.goals}/${(await project.goal()).id}/baseline`, { recursive: true });
    await project.restart();
    await agent.edit(FIX);
    while ((await agent.stop()).hold);
    expect((await project.goal()).blocked_kind).toBe('review');
    expect((await project.ctl('accept')).out).toContain('Goal achieved');
  });
});

describe('manual criteria', () => {
  test.each([
    ['no criteria', []],
    ['checks that pass from the start', ['--check', 'true']],
  ])('a goal with %s never achieves itself, and never traps the agent', async (_name, flags) => {
    const project = await openProject();
    await project.set('Migrate to the new API', ...flags);
    const { id } = (await project.goal()).criteria.at(-1);
    const agent = await project.worker();
    expect((await agent.stop()).hold).toMatch(/Audit each requirement[\s\S]*goalctl claim/);
    await agent.ctl('claim', id, 'grep finds no old call');
    expect((await agent.stop()).notice).toContain('awaiting your sign-off');
    expect((await project.ctl('review')).out).toContain('grep finds no old call');
    await agent.slash('accept');
    expect(await project.goal()).toMatchObject({ status: 'achieved', ending: { how: 'signed_off' } });
    expect((await project.ctl('receipt')).out).toMatch(/Signed off[\s\S]*\(slash\).*grep finds no old call/);
    expect((await project.ctl('wait')).code).toBe(0);
  });

  test('--green-is-done lets passing checks end it at once', async () => {
    const { out } = await (await openProject()).set('x', '--check', 'true', '--green-is-done');
    expect(out).toContain('Goal achieved (proven)');
  });

  test('a failing check added later shows the work, so the statement needs no sign-off', async () => {
    const project = await openProject();
    await project.set('x', '--check', 'true');
    await project.ctl('criterion', 'add', 'Works', '--check', './check.sh');
    const { goal } = await project.until(({ evaluating }) => !evaluating);
    expect(goal.criteria.map(({ id, verify_command }: any) => [id, verify_command])).toEqual([
      ['c1', 'true'],
      ['c2', './check.sh'],
    ]);
  });

  test('a rejected claim resumes the goal, and the agent is told why', async () => {
    const project = await openProject({ files: { ...SAMPLE } });
    await project.set('x', '--check', './check.sh', '--manual', 'Docs');
    const agent = await project.worker();
    expect((await agent.ctl('claim', 'c1', 'trust me')).err).toContain('only that can meet it');
    expect((await project.ctl('accept')).err).toContain('Nothing awaits review');
    await agent.edit({ 'app.txt': 'fixed' });
    const caller = { via: 'tool', session: 'worker' };
    expect((await project.rpc('goal.complete', { caller })).result.text).toContain('not achieved yet');
    expect(
      (await project.rpc('goal.complete', { claims: [{ id: 'c2', evidence: 'written' }], caller })).result.text,
    ).toContain('Stop now');
    await agent.stop();
    expect((await agent.slash("reject c2 the flags aren't covered")).prompt).toContain("the flags aren't covered");
    expect((await agent.stop()).hold).toContain('goalctl claim');
  });

  test("a goal's text stays text in the receipt", async () => {
    const project = await openProject();
    await project.set('<img src=x> | [a](b)', '--manual', 'a | b `c`');
    expect((await project.ctl('receipt')).out).toMatch(
      /\\<img src=x> \| \\\[a\]\\\(b\)[\s\S]*\| c1: a \\\| b \\`c\\` \|/,
    );
  });
});

describe('the goal is guarded', () => {
  test.each([
    [['achieved', '--yes']],
    [['abandon', '--yes']],
    [['pause']],
    [['clear', '--yes']],
    [['leave']],
    [['set', 'Easier', '--check', 'true', '--replace']],
    [['criterion', 'remove', 'c1']],
    [['daemon', 'stop']],
  ])("the agent's %j is refused with the way out, at the hook and at the daemon", async (args) => {
    const project = await openProject();
    await project.set();
    const agent = await project.worker();
    const before = await project.goal();
    expect((await agent.shell(`env -u CLAUDE_CODE_SESSION_ID goalctl ${args.join(' ')}`)).denied).toContain(
      'goalctl block',
    );
    expect(await agent.ctl(...args)).toMatchObject({
      code: 3,
      err: expect.stringMatching(/`\/goal \w+[\s\S]*goalctl block/),
    });
    expect(await project.goal()).toEqual(before);
  });

  test.each(['abandon', 'achieved', 'clear', 'set Less --check true'])(
    "the agent's %s is told the way out, not which flag to add",
    async (words) => {
      const { agent } = await tested();
      const { code, err } = await agent.ctl(...words.split(' '));
      expect([code, err]).toEqual([3, expect.stringMatching(/\/goal \w+[\s\S]*goalctl block/)]);
    },
  );

  test('the agent cannot edit its files, or turn the hooks off', async () => {
    const project = await openProject();
    await project.set();
    const agent = await project.worker();
    expect((await agent.edit({ '.goald/context.json': '{}' })).denied).toContain('goalctl block');
    expect((await agent.edit({ '.claude/settings.json': '{"disableAllHooks": true}' })).denied).toContain('hook setup');
    project.write({ '.claude/settings.json': '{"disableAllHooks": true}' });
    const change = () => agent.hook('ConfigChange', { file_path: `${project.root}/.claude/settings.json` });
    expect((await change()).exit).toBe(2);
    await agent.ctl('block', 'help');
    await agent.stop();
    expect((await change()).exit).toBe(0);
  });

  test("with no live goal the agent may set one, and works on it; a shell that goald never heard from is the user's", async () => {
    const project = await openProject();
    const agent = project.session();
    expect(
      (await agent.shell('goalctl set x', () => agent.ctl('set', 'x', '--check', './check.sh'))).denied,
    ).toBeUndefined();
    expect((await agent.stop()).hold).toBeDefined();
    expect((await project.session('unhooked').ctl('pause')).code).toBe(0);
  });
});
