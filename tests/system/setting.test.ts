import { mkdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { GATE, GATE_FILES, openGate } from '../support/gate.ts';
import { goalctl, openProject } from '../support/project.ts';
import { SAMPLE } from '../support/scratch.ts';

describe('US-001 FR-001: setting a goal', () => {
  test('stores it whole in context.json, and ends with the next step', async () => {
    const project = await openProject();
    const { out } = await project.set(
      'Fix the app',
      '--check',
      './check.sh',
      '--manual',
      'Docs are updated',
      '--max-time',
      '2h',
    );
    expect(out.trimEnd().split('\n').at(-1)).toMatch(/^Next: run `goalctl init`/);
    expect(project.context().state.goal).toMatchObject({
      schema_version: 1,
      statement: 'Fix the app',
      status: 'active',
      achieved_at: null,
      criteria: [
        { id: 'c1', status: 'pending', verify_command: './check.sh', verify_pattern: null, met_at: null },
        { id: 'c2', description: 'Docs are updated', status: 'pending', verify_command: null },
      ],
      limits: { time_ms: 7_200_000, stops: 100 },
      tasks: [],
      blockers: [],
      retry_counts: {},
    });
    expect(project.git('status', '--porcelain')).toBe('');
  });

  test('reads a goal from stdin, as saved on Windows', async () => {
    const project = await openProject();
    const goal = {
      statement: 'Ship',
      criteria: [{ description: 'ok', verify_command: 'false' }],
      tasks: ['a', { description: 'b', criteria: ['C1'] }],
    };
    const input = `\ufeff${JSON.stringify(goal, null, 2).replaceAll('\n', '\r\n')}`;
    const { json } = await goalctl(project, ['set', '--file', '-', '--json'], { input });
    expect(json.tasks).toMatchObject([
      { id: 't1', criteria: [] },
      { id: 't2', criteria: ['c1'] },
    ]);
  });

  test('a live goal is replaced only on request, goes to the history, and its worker is told', async () => {
    const project = await openProject();
    await project.set();
    const agent = await project.worker();
    expect(await project.ctl('set', 'Another', '--check', 'false')).toMatchObject({
      code: 3,
      err: expect.stringContaining('--replace'),
    });
    await project.set('Another', '--check', 'false', '--replace');
    expect(project.history().find(({ action }) => action === 'replaced').goal.statement).toBe('Fix the app');
    expect((await agent.shell('ls')).context).toMatch(/goal was replaced[\s\S]*## Active Goal\n«Another/);
  });

  test("copies the project's limits, so that a later edit of the config binds nothing", async () => {
    const project = await openProject({
      config: { limits: { idleStops: 5, stopWait: '90s' }, notify: { command: 'x' } },
    });
    await project.set();
    project.write({ '.goald/config.json': '{"limits": {"idleStops": 1}}' });
    await project.restart();
    expect((await project.goal()).limits).toMatchObject({ idle_stops: 5, stop_wait_ms: 90_000 });
  });
});

describe('bad input changes nothing, and says why', () => {
  const file = (goal: object) => JSON.stringify({ statement: 'Ship', ...goal });
  const criterion = (fields: object) => file({ criteria: [{ description: 'x', ...fields }] });

  test.each([
    ['a blank statement', ['set', '  '], '', 'Goal statement cannot be blank'],
    ['no statement', ['set'], '', 'Goal statement cannot be blank'],
    ['an over-long statement', ['set', 'x'.repeat(513)], '', 'over 512 characters'],
    ['a secret', ['set', `Use ghp_${'a1B2'.repeat(9)}`], '', 'holds a secret'],
    ['a duration with no unit', ['set', 'x', '--max-time', '20'], '', 'with its unit'],
    ['a budget that is no number', ['set', 'x', '--max-stops', 'many'], '', 'whole number'],
    ['a missing brief', ['set', 'x', '--brief', 'nope.md'], '', 'There is no file nope.md'],
    ['a mistyped flag', ['set', 'x', '--chekc', 'true'], '', 'Did you mean --check?'],
    ['a mistyped verb', ['stauts'], '', 'Did you mean `goalctl status`?'],
    ['broken JSON', ['set', '--file', '-'], '{"statement":', 'not valid JSON'],
    ['a mistyped key', ['set', '--file', '-'], criterion({ verify_cmd: 'true' }), 'verify_cmd'],
    [
      'a bad regex',
      ['set', '--file', '-'],
      criterion({ verify_command: 'true', verify_pattern: '(' }),
      'not a valid regular expression',
    ],
    ['a bad expectation', ['set', '--file', '-'], criterion({ verify_report: 'a.xml', verify_expect: 'good' }), 'good'],
    [
      'a number with no pattern',
      ['set', '--file', '-'],
      criterion({ verify_command: 'true', verify_expect: '>= 9' }),
      '--match',
    ],
    [
      'a pattern with no group',
      ['set', '--file', '-'],
      criterion({ verify_command: 'true', verify_pattern: 'a', verify_expect: '>= 9' }),
      'group',
    ],
    ['a pattern with no subject', ['set', '--file', '-'], criterion({ verify_pattern: 'ok' }), '--check'],
    [
      'a report outside the project',
      ['set', '--file', '-'],
      criterion({ verify_report: '../a.xml' }),
      'outside the project',
    ],
    ['51 criteria', ['set', '--file', '-'], file({ criteria: Array(51).fill({ description: 'x' }) }), 'at most 50'],
    [
      'FR-014: a task for an unknown criterion',
      ['set', '--file', '-'],
      file({ criteria: [{ description: 'x' }], tasks: [{ description: 't', criteria: ['c9'] }] }),
      'Valid ids: c1',
    ],
  ])('%s', async (_name, args, input, message) => {
    const project = await openProject();
    expect(await goalctl(project, args, { input })).toMatchObject({ code: 2, err: expect.stringContaining(message) });
    expect(await project.goal()).toBeNull();
  });

  test('a mistake in the config is named', async () => {
    const project = await openProject({ config: { limits: { stop: 3 } } });
    expect((await project.ctl('set', 'x')).err).toMatch(/config\.json: limits: .*"stop"/);
  });
});

describe('REQ-023-109: the allow list', () => {
  test('a pipe needs --allow, and then runs with pipefail', async () => {
    const project = await openProject();
    expect(await project.ctl('set', 'x', '--check', './check.sh | cat')).toMatchObject({
      code: 3,
      err: expect.stringContaining('--allow'),
    });
    expect(project.runs()).toBe(0);
    await project.set('x', '--check', './check.sh | cat', '--allow');
    expect((await project.goal()).criteria[0].result).toMatchObject({ kind: 'unmet', exit_code: 1 });
  });

  test("the user's own config extends it, and a project's cannot", async () => {
    const project = await openProject({ userConfig: { allow: ['uname'] }, config: { allow: ['id'] } });
    expect((await project.ctl('set', 'x', '--check', 'id')).code).toBe(3);
    expect((await project.ctl('set', 'x', '--check', 'uname')).code).toBe(0);
  });
});

describe('ERR-001: a blank statement', () => {
  test('is rejected over the socket too, and no goal is set', async () => {
    const project = await openProject();
    const { error } = await project.rpc('goal.set', { statement: ' \t\n' });
    expect(error.message).toContain('Goal statement cannot be blank');
    expect(await project.goal()).toBeNull();
  });
});

describe('ERR-002: a criterion with nothing to verify', () => {
  test('is accepted with a warning', async () => {
    const { out } = await (await openProject()).set('Write docs', '--manual', 'The README explains it');
    expect(out).toContain('Warning: no check verifies c1');
  });
});

describe('ERR-008: a goal id collision', () => {
  test('gets a timestamp suffix and a warning', async () => {
    const project = await openProject();
    const day = new Date(project.clock.now()).toISOString().slice(0, 10).replaceAll('-', '');
    mkdirSync(`${project.paths.goals}/goal-${day}-001`, { recursive: true });
    await project.set();
    expect((await project.goal()).id).toBe(`goal-${day}-001-${project.clock.now()}`);
    expect(project.logs().some(({ msg }) => msg.includes('collision'))).toBe(true);
  });
});

describe('changing a goal', () => {
  test('a first check takes the place of the statement, and the statement returns when the last one goes', async () => {
    const project = await openProject();
    await project.set('Fix the app');
    await project.ctl('criterion', 'add', 'It works', '--check', './check.sh', '--timeout', '20m');
    await project.ctl('task', 'add', 'Look', '--for', 'c1');
    expect((await project.goal()).criteria).toMatchObject([
      { id: 'c1', description: 'It works', timeout_ms: 1_200_000 },
    ]);
    expect((await project.ctl('criterion', 'remove', 'c7')).err).toContain('Valid ids: c1');
    await project.ctl('criterion', 'remove', 'c1');
    expect((await project.goal()).criteria).toMatchObject([{ description: 'Fix the app', implicit: true }]);
    expect((await project.ctl('criterion', 'remove', 'c1')).code).toBe(3);
  });

  test.each([
    [
      'put in its place',
      [
        ['remove', 'c1'],
        ['add', 'It runs', '--check', 'true'],
      ],
      ['--check', 'grep -q x no-such-file'],
    ],
    ['left alone', [['remove', 'c2']], ['--check', 'true', '--check', './check.sh']],
  ])(
    'a check that never failed shows no work when it is %s, once the failing one is gone',
    async (_how, edits, checks) => {
      const project = await openProject();
      await project.set('Migrate', ...checks);
      for (const edit of edits) await project.ctl('criterion', ...edit);
      const { goal } = await project.until(({ evaluating }) => !evaluating);
      expect(goal).toMatchObject({ status: 'active', criteria: [{ status: 'met' }, { implicit: true }] });
    },
  );

  test('a check that failed still shows the work after an edit of its timeout, and keeps its count of tests', async () => {
    const count = "const { test } = require('node:test');\ntest('a', () => require('./app.js'));\n";
    const project = await openProject({ files: { 'a.test.js': count } });
    await project.set('Write the app', '--check', 'node a.test.js');
    const agent = await project.worker();
    await agent.edit({ 'app.js': '' });
    const criteria = [{ id: 'c1', description: 'tests', verify_command: 'node a.test.js', timeout: '20m' }];
    await project.rpc('goal.edit', { statement: 'Write the app', criteria });
    await agent.stop();
    expect(await project.goal()).toMatchObject({ status: 'achieved', criteria: [{ baseline_tests: 1 }] });
  });

  test('a check that is removed while it runs is ended, and the others run', async () => {
    const project = await openProject({ files: { ...SAMPLE, ...GATE_FILES } });
    const gate = await openGate(project);
    const criteria = [GATE, './check.sh'].map((command) => ({ description: command, verify_command: command }));
    await project.rpc('goal.set', { statement: 'x', criteria });
    const hanging = await gate.started();
    await project.ctl('criterion', 'remove', 'c1');
    await hanging.ended;
    const { goal } = await project.until(({ evaluating }) => !evaluating);
    expect(goal.criteria).toMatchObject([{ id: 'c2', result: { kind: 'unmet' } }]);
  });

  test("a criterion added in a host leaves the checks the environment of the user's terminal", async () => {
    const project = await openProject({ files: { 'env.sh': '#!/bin/sh\necho "Error: stage $STAGE"\nexit 1\n' } });
    await goalctl(project, ['set', 'x', '--check', './env.sh'], { env: { STAGE: 'blue' } });
    await (await project.worker()).slash('criterion add Docs');
    expect((await project.ctl('check')).out).toContain('stage blue');
  });

  const editWith = (project: any, script: string, ...args: string[]) =>
    goalctl(project, ['edit', ...args], { env: { EDITOR: `sed -i.bak '${script}'` } });

  test('an edit keeps the history, the tasks and the results of unchanged criteria', async () => {
    const project = await openProject();
    await project.set('Fix the app', '--check', './check.sh', '--check', 'grep -q one app.txt', '--task', 'Look');
    const before = await project.goal();
    expect((await editWith(project, 's/Fix the app/Mend it/; s/-q one/-q two/')).code).toBe(0);
    const after = (await project.until(({ evaluating }) => !evaluating)).goal;
    expect(after).toMatchObject({ id: before.id, statement: 'Mend it', tasks: before.tasks });
    expect(after.progress[0]).toEqual(before.progress[0]);
    expect(after.criteria[0].result).toEqual(before.criteria[0].result);
    expect(after.criteria[1].result.run).not.toBe(before.criteria[1].result.run);
  });

  test('an invalid edit is kept, and opened again', async () => {
    const project = await openProject();
    await project.set();
    const failed = await editWith(project, 's/Fix the app/Mend it/; s/: 100/: none/');
    expect(failed).toMatchObject({ code: 2, err: expect.stringContaining('Your edit is kept') });
    expect((await project.goal()).statement).toBe('Fix the app');
    await editWith(project, 's/: none/: 7/');
    expect(await project.goal()).toMatchObject({ statement: 'Mend it', limits: { stops: 7 } });
  });

  test('an edit of terms that changed meanwhile is refused', async () => {
    const project = await openProject();
    await project.set();
    expect((await project.rpc('goal.edit', { statement: 'Late', based_on: 'old' })).error.message).toContain(
      'changed while you edited',
    );
  });

  test('a draft can be edited before it is approved', async () => {
    const project = await openProject();
    await project.ctl('propose', 'Fix the app', '--check', './check.sh', '--task', 'Look');
    await editWith(project, 's/Fix the app/Mend it/');
    expect(await project.status()).toMatchObject({
      goal: null,
      draft: { statement: 'Mend it', tasks: [{ description: 'Look' }] },
    });
  });
});

describe('drafting with the agent', () => {
  const PACKAGE = { 'package.json': '{"scripts": {"test": "node --test"}}' };

  test('a sentence goes to the agent with suggestions; nothing is saved or run before approval', async () => {
    const project = await openProject();
    project.write(PACKAGE);
    const agent = project.session();
    const { prompt } = await agent.slash("don't let the user's app break --max-stops 7");
    expect(prompt).toContain("«don't let the user's app break»");
    expect(prompt).toContain('npm test');

    const { notice } = await agent.shell('goalctl propose', () =>
      agent.ctl('propose', 'Fix the app', '--check', './check.sh'),
    );
    expect(notice).toMatch(/runs: \.\/check\.sh[\s\S]*outside the agent's sandbox[\s\S]*\/goal approve/);
    expect(await project.goal()).toBeNull();
    expect(project.runs()).toBe(0);
    expect((await agent.ctl('approve', '--yes')).code).toBe(3);

    expect((await agent.slash('approve')).prompt).toContain('Start on the goal now.');
    expect(await project.goal()).toMatchObject({
      limits: { stops: 7 },
      roles: [{ session: 'worker', role: 'worker' }],
    });
  });

  test('what is approved is what was shown', async () => {
    const project = await openProject();
    const agent = project.session();
    await agent.shell('goalctl propose', () => agent.ctl('propose', 'Fix', '--check', './check.sh'));
    await agent.ctl('propose', 'Fix', '--check', 'node -e 0');
    expect((await agent.slash('approve')).text).toMatch(/has changed since it was shown[\s\S]*runs: node -e 0/);
    expect(await project.goal()).toBeNull();
    await agent.slash('approve');
    expect((await project.goal()).criteria[0].verify_command).toBe('node -e 0');
  });

  test('cancel saves nothing', async () => {
    const project = await openProject();
    await project.ctl('propose', 'Fix', '--check', './check.sh');
    await project.session().slash('cancel');
    expect(await project.status()).toMatchObject({ goal: null, draft: null });
  });

  test('a 6,000-character objective becomes the brief, verbatim', async () => {
    const project = await openProject();
    const objective = `Rework the importer.\n\n${'It\'s "quoted",  spaced --odd and\n\tlong. '.repeat(160)}End.`;
    const agent = project.session();
    await agent.slash(objective);
    await agent.shell('goalctl propose', () => agent.ctl('propose', 'Rework the importer', '--check', './check.sh'));
    await agent.slash('approve');
    expect((await project.goal()).brief).toBe(objective);
    expect((await agent.start('compact')).context).toContain(objective);
  });

  test('typed with its checks, a goal is set at once, and --start hands it over', async () => {
    const project = await openProject();
    const { prompt } = await project.session().slash('--start set Fix the app --check ./check.sh');
    expect(prompt).toContain('FAIL: app.txt says broken');
    expect((await project.session().slash('Another one')).text).toContain('--replace');
  });
});

describe('importing', () => {
  const PRD =
    '# Login\n\n## Objective\nUsers can log in.\n\n## Constraints\n- No new services\n\n## Acceptance Criteria\n- `./check.sh` passes\n- Errors are shown\n';

  test('needs --yes with no terminal; a dry run changes nothing', async () => {
    const project = await openProject();
    project.write({ 'prd.md': PRD });
    expect((await project.ctl('import', 'prd.md', '--dry-run', '--json')).json).toMatchObject({
      statement: 'Users can log in.',
      criteria: { length: 2 },
    });
    expect(await project.ctl('import', 'prd.md')).toMatchObject({ code: 3, err: expect.stringContaining('--yes') });
    expect((await project.session().slash('import prd.md')).text).toMatch(/runs: \.\/check\.sh[\s\S]*--yes/);
    expect(await project.goal()).toBeNull();
    await project.ctl('import', 'prd.md', '--yes');
    expect((await project.session().start()).context).toMatch(/No new services[\s\S]*prd\.md/);
  });

  test('merges into an active goal without duplicates, and leaves its statement alone', async () => {
    const project = await openProject();
    project.write({ 'prd.md': PRD });
    await project.set('Fix the app', '--check', 'false', '--manual', 'errors are shown.');
    await project.ctl('import', 'prd.md', '--yes');
    await project.ctl('import', 'prd.md', '--yes');
    expect(await project.goal()).toMatchObject({
      statement: 'Fix the app',
      criteria: { length: 3 },
      constraints: ['No new services'],
      sources: { length: 1 },
    });
  });

  test('takes an issue on stdin with a check, after a goal that has ended, and merges a plan into it', async () => {
    const project = await openProject();
    await project.set();
    await project.ctl('abandon', '--yes');
    const input = `title:\tLogin loops\nlabels:\tbug\n--\n### Expected\nIt ends.\n### Version\n1.2.3 with ghp_${'a1B2'.repeat(9)}`;
    const { out } = await goalctl(project, ['import', '-', '--check', './check.sh', '--yes'], { input });
    expect(out).toContain('Only passed on to the agent: Version');
    expect((await project.goal()).brief).not.toContain('a1B2');
    project.write({ 'plan.md': '- [x] Find it\n- [ ] Mend it' });
    expect(await project.ctl('import', 'plan.md', '--yes', '--max-stops', '5')).toMatchObject({ code: 2 });
    await project.ctl('import', 'plan.md', '--yes');
    expect(await project.goal()).toMatchObject({
      statement: 'Fix this bug: Login loops',
      criteria: [{ description: 'It ends.' }, { verify_command: './check.sh' }],
      tasks: [{ description: 'Mend it' }],
    });
    expect((await project.session().start()).context).toMatch(/1\.2\.3[\s\S]*read all of \S*plan\.md/);
  });

  test('is refused for a paused goal, and for too many criteria', async () => {
    const project = await openProject();
    project.write({
      'prd.md': PRD,
      'big.md': PRD + Array.from({ length: 60 }, (_, index) => `- Case ${index}\n`).join(''),
    });
    expect(await project.ctl('import', 'big.md', '--yes')).toMatchObject({
      code: 2,
      err: expect.stringContaining('62 criteria'),
    });
    await project.set();
    await project.ctl('pause');
    expect(await project.ctl('import', 'prd.md', '--yes')).toMatchObject({
      code: 3,
      err: expect.stringContaining('goalctl resume'),
    });
  });
});
