import { expect, test } from 'vitest';
import { callTool } from '../../client/mcp/tools.ts';
import { openProject, type Project } from '../support/project.ts';

const useTool = ({ paths, env }: Project, name: string, args: object) =>
  callTool({ paths, env, caller: { via: 'tool', host: 'claude', session: 'worker' } }, name, args);

test('every invalid transition is logged once, whoever refuses it', async () => {
  const project = await openProject();
  await project.set();
  const worker = await project.worker();
  await project.ctl('resume');
  await worker.slash('unblock');
  await project.ctl('pause');
  await worker.ctl('note', 'still here');
  await project.ctl('abandon', '--yes');
  await project.ctl('silence');
  expect((await useTool(project, 'update_progress', { note: 'late' })).text).toMatch(
    /abandoned\. That is final\. Draft one with propose_goal/,
  );
  const logged = project.logs().filter(({ msg }) => msg === 'invalid transition');
  expect(logged).toMatchObject([
    { move: 'resume', status: 'active' },
    { move: 'unblock', status: 'active' },
    { move: 'record progress on', status: 'paused' },
    { status: 'abandoned' },
  ]);
});

test("the model's tools leave a paused goal as it is", async () => {
  const project = await openProject();
  await project.set();
  await (await project.worker()).edit({ 'app.txt': 'fixed' });
  await project.ctl('pause');
  await project.aheadIdle();
  const { progress } = await project.goal();
  for (const [name, args] of Object.entries({ complete_goal: {}, check_goal: {}, update_progress: { note: 'x' } })) {
    expect(await useTool(project, name, args)).toMatchObject({
      status: 'refused',
      text: expect.stringContaining('paused'),
    });
  }
  expect(await project.goal()).toMatchObject({ status: 'paused', progress });
});

test('a refusal names the flag that lifts it as data', async () => {
  const project = await openProject();
  await project.set();
  const { error } = await project.rpc('goal.set', { statement: 'Another' });
  expect(error.data).toEqual({ kind: 'refused', needs: 'replace', cause: 'A goal is already active: "Fix the app".' });
});

test('check says that a claim is still open, and exits 0', async () => {
  const project = await openProject();
  await project.set('Fix the app', '--check', './check.sh', '--manual', 'Docs updated');
  const worker = await project.worker();
  await worker.edit({ 'app.txt': 'fixed' });
  expect(await project.ctl('check')).toMatchObject({ code: 0, out: expect.stringContaining('has not claimed c2') });
  await worker.ctl('claim', 'c2', 'see the README');
  expect(await project.ctl('check')).toMatchObject({
    code: 0,
    out: expect.stringContaining('c2 (Docs updated) awaits sign-off'),
  });
});
