import { expect, test } from 'vitest';
import { changesMark, claimMark } from '../../../daemon/dashboard/api.ts';
import { visit } from '../../support/dashboard.ts';
import { FIX, runsProject } from '../../support/runs.ts';
import { eventually, isAlive, PROGRAMS, writeFiles } from '../../support/scratch.ts';

const GOALCTL = `node ${PROGRAMS}/goalctl.cjs`;

async function endRunner(project: ReturnType<typeof runsProject>) {
  const pid = project.runnerPid();
  process.kill(pid, 'SIGTERM');
  await eventually(() => !isAlive(pid));
}

test("with no runner left, an answer from the page is kept, and the run waits for a terminal's sign-in", async () => {
  const project = runsProject();
  await project.start(`[ $TURN = 1 ] && exec ${GOALCTL} block "Which way?"\n${FIX}`);
  await endRunner(project);
  await project.ctl('daemon', 'start');
  const page = await visit(project);
  expect((await project.ctl('dashboard', '--run', 'fix', '--json')).json.url).toBe(`${page.url}#runs/fix-app`);
  const [{ question }] = (await page.get('view')).runs;
  const answer = { name: 'answer', run: 'fix-app', ...question, text: '--that way' };
  expect((await page.press({ ...answer, seen: 'another question' })).status).toBe(409);
  expect((await page.press(answer)).status).toBe(200);
  expect(await project.untilRun('stopped')).toMatchObject({ next_command: 'goalctl runs resume fix-app' });
  expect(project.turns()).toHaveLength(1);
  expect((await project.ctl('runs', 'resume')).code).toBe(0);
  expect(project.prompt(2)).toContain('--that way');
});

test('a sign-off and a merge take only what was shown, and a removed run keeps its diff and receipt', async () => {
  const project = runsProject();
  await project.start(`${FIX}\n${GOALCTL} claim c2 "Wrote them"`, '--manual', 'Docs');
  await endRunner(project);
  await project.ctl('daemon', 'start');
  const page = await visit(project);
  const { goal, run } = await page.get('view?run=fix-app');
  const subject = `run=fix-app&goal=${goal.id}`;
  const { tree } = await page.get(`diff?${subject}`);
  const signOff = { name: 'accept', run: 'fix-app', goal: goal.id, id: 'c2', mark: claimMark(goal.criteria[1]), tree };
  const merge = { name: 'merge', run: 'fix-app', commit: run.commit, branch: 'main' };
  expect(await page.press(merge)).toMatchObject({ status: 409, message: expect.stringContaining('not proven') });
  writeFiles(run.worktree, { 'app.txt': 'fixed, and more\n' });
  expect(await page.press(signOff)).toMatchObject({ status: 409, message: expect.stringContaining('The work has') });
  writeFiles(run.worktree, { 'app.txt': 'fixed\n' });
  expect((await page.press(signOff)).status).toBe(200);
  await project.untilRun('signed_off');

  project.git('switch', '-qc', 'side');
  project.write({ 'app.txt': 'mine\n' });
  project.git('commit', '-qam', 'Mine');
  for (const stale of [merge, { ...merge, branch: 'side', commit: 'f00' }]) {
    expect((await page.press(stale)).message).toContain('has changed since the page showed it');
  }
  expect((await page.press({ ...merge, branch: 'side' })).message).toMatch(/conflicts with side[\s\S]*--send-back/);
  expect(project.read('app.txt')).toBe('mine\n');

  await project.ctl('runs', 'remove', 'fix-app');
  expect((await page.get(`diff?${subject}`)).files).toEqual([
    { path: 'app.txt', patch: expect.stringContaining('+fixed') },
  ]);
  expect(await page.get('goals')).toMatchObject([{ id: goal.id, run: 'fix-app', how: 'signed_off' }]);
  expect((await project.ctl('receipt', goal.id)).out).toMatch(/clean checkout[\s\S]*c2, by tester \(dashboard\)/);
});

test("a run's reviewer still reads the work after its findings are signed off on the page", async () => {
  const project = runsProject();
  writeFiles(project.home, { 'reviewer.sh': `#!/bin/sh\necho '{"verdict": "ok", "concerns": []}'\n` });
  await project.start(
    `${FIX}\nsed -i s/FAIL/BAD/ check.sh`,
    '--allow',
    '--reviewer-command',
    `${project.home}/reviewer.sh`,
  );
  const page = await visit(project);
  const { subject } = await page.get('view?run=fix-app');
  const query = new URLSearchParams(subject);
  const [mark, { tree }] = [changesMark(await page.get(`review?${query}`)), await page.get(`diff?${query}`)];
  expect((await page.press({ name: 'accept', ...subject, id: 'tests', mark, tree })).status).toBe(200);
  await project.untilRun('signed_off');
  expect((await page.get(`receipt?${query}`)).review.last.outcome).toBe('ok');
});
