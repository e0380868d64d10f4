import { readdirSync, readFileSync, utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { GATE, GATE_FILES, openGate } from '../support/gate.ts';
import { goalctl, openProject, type Project } from '../support/project.ts';
import { eventually, isAlive, SAMPLE } from '../support/scratch.ts';

const junit = (cases: string, attributes = '') => `<testsuite ${attributes}>${cases}</testsuite>`;
const PASS = '<testcase name="a"/>';
const FAIL = '<testcase name="b"><failure message="1 is not 2"/></testcase>';

/** The first result of one criterion. A manual one beside it keeps the goal active. */
async function resultOf(project: Project, criterion: object) {
  const criteria = [{ description: 'check', ...criterion }, { description: 'manual' }];
  const { error } = await project.rpc('goal.set', { statement: 'x', criteria, replace: true, allow: true });
  expect(error).toBeUndefined();
  return (await project.until(({ evaluating }) => !evaluating)).goal.criteria[0].result;
}

describe('FR-004: a criterion is met when all that it has hold', () => {
  test("the spec's coverage criterion is not met at 87%, and is at 92%", async () => {
    const project = await openProject({
      files: { 'ci/local-ci.sh': '#!/bin/sh\necho "TOTAL   120   9   $(cat percent)%"\n', percent: '87' },
    });
    const criterion = {
      description: 'Coverage >= 90%',
      verify_command: 'ci/local-ci.sh coverage',
      verify_pattern: 'TOTAL.*?(\\d+)%',
    };
    const { result: goal } = await project.rpc('goal.set', { statement: 'Cover it', criteria: [criterion] });
    expect(goal.criteria[0].verify_expect).toBe('>= 90');
    expect((await project.rpc('goal.evaluate')).result).toEqual({ c1: 'pending' });
    project.write({ percent: '92' });
    expect((await project.rpc('goal.evaluate')).result).toEqual({ c1: 'met' });
    expect((await project.goal()).status).toBe('achieved');
    expect((await project.rpc('goal.evaluate')).result).toEqual({ c1: 'met' });
  });

  test.each([
    ['exit 0', { verify_command: 'true' }, 'met'],
    ['a match with a failing exit', { verify_command: 'echo ok && false', verify_pattern: 'ok' }, 'unmet'],
    ['exit 0 with no match', { verify_command: 'echo no', verify_pattern: '^ok$' }, 'unmet'],
    [
      'the last match',
      { verify_command: "printf 'n 1\\nn 1,200\\n'", verify_pattern: 'n ([\\d,]+)', verify_expect: '>= 1000' },
      'met',
    ],
    [
      'a pattern that would hang a backtracking engine',
      { verify_command: `echo ${'a'.repeat(200)}!`, verify_pattern: '^(a+)+$' },
      'unmet',
    ],
    ['zero tests', { verify_command: 'node --test' }, 'unmet'],
    ['a variable', { verify_command: 'A=1 node -e "process.exit(process.env.A - 1)"' }, 'met'],
    ['cd', { verify_command: 'cd sub && test -f inner.txt' }, 'met'],
    ['a glob', { verify_command: 'grep -q deep sub/*.txt' }, 'met'],
    ['a negated search that finds nothing', { verify_command: '! git grep -q oldApi' }, 'met'],
    ['a negated search that finds something', { verify_command: '! git grep -q deep' }, 'unmet'],
    ['a negated search that could not look', { verify_command: '! grep -q x missing.txt' }, 'unknown'],
    ['a negated search behind a wrapper', { verify_command: '! env A=1 git -C . grep -q x -- sbu 2>&1' }, 'unknown'],
    ['a negated search of a mistyped path', { verify_command: '! git grep -q x -- sbu' }, 'unknown'],
    ['a negated search with one mistyped path', { verify_command: '! git grep -q x -- sub "sbu/*.txt"' }, 'unknown'],
    ['a negated search whose glob fits no file', { verify_command: '! git grep -q x -- "*.tx"' }, 'unknown'],
    ['a negated search with one glob that fits', { verify_command: '! git grep -q x -- "*.txt" "*.md" :!a' }, 'met'],
    ['a negated search whose filter fits no file', { verify_command: '! grep -rq --include "*.tx" x sub' }, 'unknown'],
    ['a negated search of an empty file', { verify_command: 'touch log && ! grep -q x log' }, 'met'],
    ['a negated search that git does not know', { verify_command: '! git gerp -q x' }, 'unknown'],
    ['a negated search of nothing, in a shell', { verify_command: '! grep -r x sbu 2>&- | grep -v y' }, 'unknown'],
    ['a negated search in a shell', { verify_command: 'cd sub; ! grep deep inner.txt | grep -v deep' }, 'met'],
    ['failed tests with exit 0', { verify_command: 'echo 3 tests completed, 1 failed' }, 'unmet'],
    [
      'failed tests with exit 0 and an expectation of something else',
      { verify_command: 'echo 3 tests completed, 1 failed', verify_expect: 'tests >= 3' },
      'unmet',
    ],
    [
      'failed tests that the expectation allows',
      { verify_command: 'echo 3 tests completed, 1 failed', verify_expect: 'failed <= 1' },
      'met',
    ],
    ['a negated test run', { verify_command: '! sh -c "echo 3 tests completed, 1 failed; exit 1"' }, 'met'],
    ['127 failures', { verify_command: `sh -c "printf '1 passing (2ms)\\n127 failing\\n'; exit 127"` }, 'unmet'],
    ["126 failures in a script's own words", { verify_command: 'sh -c "echo 126 wrong; exit 126"' }, 'unmet'],
    ['a script that may not be run', { verify_command: 'sh -c sub/inner.txt' }, 'unknown'],
    ['a negated program that is missing', { verify_command: '! ./missing.sh' }, 'unknown'],
    ['a missing program', { verify_command: './missing.sh' }, 'unknown'],
    ['a missing program inside a script', { verify_command: 'sh -c no-such-tool' }, 'unknown'],
    ['a missing folder', { verify_command: 'cd gone && true' }, 'unknown'],
    ['a crash', { verify_command: 'sh -c "kill -SEGV \\$\\$"' }, 'unmet'],
    ['a figure that the output lacks', { verify_command: 'true', verify_expect: 'lines >= 90' }, 'unknown'],
  ])('%s', async (_name, criterion, kind) => {
    const project = await openProject({ files: { 'sub/inner.txt': 'deep' } });
    expect((await resultOf(project, criterion)).kind).toBe(kind);
  });

  test.each([
    ['./bin/tool', { kind: 'program', name: './bin/tool' }],
    ['sh -c no-such-tool', { kind: 'program', name: 'no-such-tool' }],
    [`node -e "require('left-out')"`, { kind: 'package', name: 'left-out' }],
    ['false', undefined],
  ])('the result of %s says what was missing', async (verify_command, missing) => {
    expect((await resultOf(await openProject(), { verify_command })).missing).toEqual(missing);
  });

  test('a command that several criteria share runs once, where it was set', async () => {
    const project = await openProject({
      files: { 'pkg/check.sh': SAMPLE['check.sh'] as string, 'pkg/app.txt': 'broken' },
    });
    await goalctl(project, ['set', 'x', '--check', './check.sh', '--check', './check.sh'], {
      cwd: `${project.root}/pkg`,
    });
    const { goal } = await project.until(({ evaluating }) => !evaluating);
    expect(goal.criteria.map(({ result }: any) => result.exit_code)).toEqual([1, 1]);
    expect(project.runs()).toBe(1);
  });
});

describe('the processes of checks', () => {
  test('a timeout is "could not check", and ends the whole process group', async () => {
    const project = await openProject({ files: { ...GATE_FILES, 'slow.sh': '#!/bin/sh\nnode gate.cjs &\nwait\n' } });
    const gate = await openGate(project);
    await project.rpc('goal.set', {
      statement: 'x',
      criteria: [{ description: 'slow', verify_command: './slow.sh', timeout: '5s' }],
    });
    const run = await gate.started();
    await project.clock.advance(5_000);
    const { goal } = await project.until(({ evaluating }) => !evaluating);
    expect(goal.criteria[0].result).toMatchObject({ kind: 'unknown', reason: 'it timed out after 5s' });
    await eventually(() => !isAlive(run.pid));
  });

  test('a background child that holds the pipes neither hangs the check nor outlives it', async () => {
    const project = await openProject({ files: { 'leak.sh': '#!/bin/sh\nsleep 600 &\necho $!\n' } });
    const { kind, excerpt } = await resultOf(project, { verify_command: './leak.sh' });
    expect(kind).toBe('met');
    await eventually(() => !isAlive(Number(excerpt)));
  });

  test('they run one at a time, unless marked parallel', async () => {
    const project = await openProject({ files: GATE_FILES });
    const gate = await openGate(project);
    const criteria = [false, true, false].map((parallel, index) => ({
      description: 'x',
      verify_command: `${GATE} ${index}`,
      parallel,
    }));
    await project.rpc('goal.set', { statement: 'x', criteria });
    const together = [await gate.started(), await gate.started()];
    expect(await project.status()).toMatchObject({ checking: ['c2', 'c1'], queued: ['c3'] });
    for (const run of together) run.finish(0);
    (await gate.started()).finish(0);
    await project.until(({ goal }) => goal.status === 'achieved');
  });

  test('output is bounded, and its end is kept', async () => {
    const project = await openProject({
      files: { 'loud.sh': '#!/bin/sh\nyes noise | head -c 30000000\necho "Error: the last word"\nexit 1\n' },
    });
    const { excerpt, log } = await resultOf(project, { verify_command: './loud.sh' });
    expect(excerpt).toContain('the last word');
    expect(readFileSync(log).length).toBeLessThan(2_200_000);
  });

  test('a match and a summary in the middle of a long output count', async () => {
    const noise = 'yes noise | head -c 3000000';
    const loud = `#!/bin/sh\necho score 1\n${noise}\necho score 95\necho "3 tests completed, 1 failed"\n${noise}\n`;
    const project = await openProject({ files: { 'loud.sh': loud } });
    const criterion = { verify_command: './loud.sh', verify_pattern: '^score (\\d+)' };
    expect(await resultOf(project, criterion)).toMatchObject({ kind: 'unmet', figures: { value: 95, failed: 1 } });
  });

  test("they get the approver's environment less the host's credentials, also after a restart", async () => {
    const show = '#!/bin/sh\necho "$MY_SETTING/$ANTHROPIC_API_KEY/$JAVA_HOME" > "$HOME/seen"\nexit 1\n';
    const project = await openProject({ files: { 'show.sh': show } });
    const env = { MY_SETTING: 'approver', ANTHROPIC_API_KEY: 'host-key', JAVA_HOME: '/jdk' };
    await goalctl(project, ['set', 'x', '--check', './show.sh'], { env });
    await project.until(({ evaluating }) => !evaluating);
    const seen = () => readFileSync(`${project.home}/seen`, 'utf8').trim();
    expect(seen()).toBe('approver///jdk');
    expect(readFileSync(project.paths.approved, 'utf8')).not.toMatch(/MY_SETTING|host-key/);

    await project.restart();
    Object.assign(project.env, { MY_SETTING: 'worker', JAVA_HOME: '/other' });
    await project.session().stop();
    expect(seen()).toBe('approver///jdk');
  });

  test('REQ-023-135: a secret in the output reaches no file, log or model', async () => {
    const secret = ['hunter', 'two', '0123456789'].join('-');
    const project = await openProject({
      files: { 'leak.sh': '#!/bin/sh\necho "Error: bad login $DB_PASSWORD"\nexit 1\n' },
      env: { DB_PASSWORD: secret },
    });
    await project.set('x', '--check', './leak.sh');
    const { hold } = await (await project.worker()).stop();
    expect(hold).toContain('bad login');
    const files = readdirSync(project.paths.state, { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    );
    const written = files.map((entry) => readFileSync(`${entry.parentPath}/${entry.name}`, 'utf8'));
    expect([hold, project.read('.goald/context.json'), ...written].join()).not.toContain(secret);
  });

  test('hooks under a check do nothing, and goalctl there is not the user', async () => {
    const project = await openProject();
    await project.set();
    const env = { GOALD_CHECK: project.root };
    expect((await goalctl(project, ['achieved', '--yes'], { env })).code).toBe(3);
    Object.assign(project.env, env);
    expect((await project.session().stop()).output).toEqual({});
  });
});

describe('ERR-019: a check that cannot run', () => {
  test('a check that cannot run is logged and stays pending, and the next one runs', async () => {
    const project = await openProject();
    await project.set('x', '--check', './missing.sh', '--check', 'true');
    expect((await project.rpc('goal.evaluate')).result).toEqual({ c1: 'pending', c2: 'met' });
    expect(project.logs()).toContainEqual(
      expect.objectContaining({ command: './missing.sh', reason: './missing.sh was not found' }),
    );
    expect(await project.ctl('check')).toMatchObject({ code: 1, out: expect.stringContaining('could not check') });
  });
});

describe('ERR-010: a slow evaluation', () => {
  test('an evaluation that outlasts its 30 s answers, and the check runs on', async () => {
    const project = await openProject({ files: GATE_FILES });
    const gate = await openGate(project);
    await project.rpc('goal.set', { statement: 'x', criteria: [{ description: 'slow', verify_command: GATE }] });
    (await gate.started()).finish(1);
    await project.until(({ evaluating }) => !evaluating);
    const evaluation = project.rpc('goal.evaluate');
    const run = await gate.started();
    await project.clock.advance(30_000);
    expect((await evaluation).result).toEqual({ c1: 'pending' });
    expect(project.logs().some(({ msg }) => msg.includes('outlasted'))).toBe(true);
    await project.clock.advance(270_000);
    run.finish(0);
    await project.until(({ goal }) => goal.status === 'achieved');
  });
});

describe('REQ-023-097: reports', () => {
  const writing = (xml: string, exit = 0) => ({
    'run.sh': `#!/bin/sh\nmkdir -p out\necho '${xml}' > out/new.xml\nexit ${exit}\n`,
  });

  test.each([
    ['no failures', writing(junit(PASS)), undefined, 'met'],
    ['a failure', writing(junit(PASS + FAIL)), undefined, 'unmet'],
    ['a failure that the expectation allows', writing(junit(PASS + FAIL)), 'pass_rate >= 50', 'met'],
    ['a green report from a failed run', writing(junit(PASS), 1), undefined, 'unmet'],
    ['no tests', writing(junit('')), 'failed == 0', 'unmet'],
    ['a report cut short', writing('<testsuite><testcase'), 'failed == 0', 'unknown'],
    ['a foreign file', writing('<html/>'), 'failed == 0', 'unknown'],
    [
      'a report that the run did not write',
      { 'run.sh': '#!/bin/sh\n', 'out/new.xml': junit(PASS) },
      undefined,
      'unknown',
    ],
    [
      "an earlier run's report beside the new one",
      { ...writing(junit(PASS)), 'out/old.xml': junit(FAIL) },
      undefined,
      'met',
    ],
  ])('%s', async (_name, files, verify_expect, kind) => {
    const project = await openProject({ files });
    expect(
      (await resultOf(project, { verify_command: './run.sh', verify_report: 'out/*.xml', verify_expect })).kind,
    ).toBe(kind);
  });

  test('an observed report counts only if it, and its run, are newer than the sources', async () => {
    const project = await openProject();
    const look = async () => {
      await project.rpc('goal.evaluate');
      return (await project.goal()).criteria[0].result;
    };
    expect(await resultOf(project, { verify_report: 'junit.xml' })).toMatchObject({
      kind: 'unmet',
      reason: 'there is no report at junit.xml',
    });
    project.write({ 'junit.xml': junit(PASS) });
    expect((await look()).kind).toBe('met');
    utimesSync(`${project.root}/junit.xml`, 1e9, 1e9);
    expect((await look()).reason).toMatch(/^junit\.xml is older than the last change to/);
    project.write({ 'junit.xml': junit(PASS, `timestamp="${new Date(Date.now() - 86_400_000).toISOString()}"`) });
    expect((await look()).reason).toMatch(/^the run in junit\.xml is older/);
    expect((await project.goal()).tasks).toEqual([]);
  });

  test("an observed report that a session's edit tool wrote counts only once something else writes it", async () => {
    const project = await openProject();
    await resultOf(project, { verify_report: 'junit.xml' });
    const agent = await project.worker();
    await agent.edit({ 'junit.xml': junit(PASS) });
    expect((await agent.stop()).hold).toContain('junit.xml was written by hand');
    project.write({ 'junit.xml': junit(PASS + PASS) });
    expect((await project.rpc('goal.evaluate')).result.c1).toBe('met');
  });

  test('a source deleted while the daemon was down makes an observed report stale', async () => {
    const project = await openProject({ files: { 'src/a.txt': '' } });
    project.write({ 'junit.xml': junit(PASS) });
    expect((await resultOf(project, { verify_report: 'junit.xml' })).kind).toBe('met');
    await project.stopDaemon();
    project.remove('src/a.txt');
    await project.restart();
    expect((await project.rpc('goal.evaluate')).result.c1).toBe('failed');
  });

  test('a pattern can look at an observed file that is no report', async () => {
    const project = await openProject({ config: { settle: 0 } });
    project.write({ 'lint.txt': 'All checks passed\n' });
    expect((await resultOf(project, { verify_report: 'lint.txt', verify_pattern: '^All checks passed' })).kind).toBe(
      'met',
    );
  });

  test('a report that is half written is waited for', async () => {
    const project = await openProject();
    await resultOf(project, { verify_report: 'junit.xml' });
    project.write({ 'junit.xml': '<testsuite><testca' });
    const evaluation = project.rpc('goal.evaluate');
    await project.until(({ checking }) => checking.length > 0);
    project.write({ 'junit.xml': junit(PASS) });
    expect((await evaluation).result.c1).toBe('met');
  });

  test('goalctl report shows what was read, and exits 2 for what cannot be', async () => {
    const project = await openProject({ files: { 'a.xml': junit(PASS), 'b.xml': junit(FAIL), 'c.txt': '' } });
    expect((await project.ctl('report', '*.xml', '--json')).json).toMatchObject({
      kind: 'tests',
      total: 2,
      passed: 1,
      failed: 1,
      skipped: 0,
    });
    expect((await project.ctl('report', 'b.xml')).out).toContain('1 is not 2');
    expect(await project.ctl('report', 'c.txt')).toMatchObject({ code: 2, err: expect.stringContaining('empty') });
    expect((await project.ctl('report', 'c.txt', '--json')).json.kind).toBe('error');
  });
});
