import { renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { GATE, GATE_FILES, openGate } from '../../support/gate.ts';
import { openProject, type Project } from '../../support/project.ts';
import { eventually, SAMPLE } from '../../support/scratch.ts';

async function setCriteria(project: Project, ...criteria: object[]) {
  const params = { statement: 'x', criteria: criteria.map((criterion) => ({ description: 'x', ...criterion })) };
  expect((await project.rpc('goal.set', params)).error).toBeUndefined();
}

const idle = (project: Project) => project.until(({ evaluating }) => !evaluating);

test('a report is read again after a command, which may have rewritten it', async () => {
  const report = (body: string) => `<testsuite><testcase name="adds">${body}</testcase></testsuite>`;
  const project = await openProject({
    files: {
      '.gitignore': 'out\n',
      'app.txt': 'broken',
      'lib.txt': '',
      'check.sh': `#!/bin/sh\ngrep -q fixed app.txt && echo '${report('<failure/>')}' > out/report.xml\n`,
    },
  });
  project.write({ 'out/report.xml': report('') });
  // With separate inputs, the edit outdates the command's result and not the report's.
  await setCriteria(
    project,
    { verify_command: './check.sh', inputs: ['app.txt'] },
    { verify_report: 'out/report.xml', inputs: ['lib.txt'] },
  );
  expect((await idle(project)).goal.criteria).toMatchObject([{ status: 'pending' }, { status: 'met' }]);
  const agent = await project.worker();
  await agent.edit({ 'app.txt': 'fixed' });
  expect((await agent.stop()).hold).toContain('c2 failed');
});

test("a file that one check writes does not outdate an earlier check's result", async () => {
  const project = await openProject({ files: { ...SAMPLE, 'build.sh': '#!/bin/sh\necho > "built-$$.txt"\n' } });
  await setCriteria(project, { verify_command: './check.sh' }, { verify_command: './build.sh' });
  await idle(project);
  expect((await (await project.worker()).stop()).hold).toContain('FAIL');
  expect(project.runs()).toBe(1);
});

test("a round that waited for another goal's starts from the tree as it is then", async () => {
  const project = await openProject({ files: { ...SAMPLE, ...GATE_FILES }, config: { runAhead: true } });
  const gate = await openGate(project);
  await setCriteria(project, { verify_command: GATE });
  (await gate.started()).finish(1);
  await idle(project);
  await project.set('Fix the app', '--check', './check.sh', '--session', 'side');
  const side = async () => (await project.rpc('goal.status', { session: 'side' })).result;
  await eventually(async () => !(await side()).evaluating);

  await (await project.worker()).edit({ 'notes.txt': '' });
  await project.clock.advance(1_000);
  await gate.started();
  const check = project.ctl('check', '--session', 'side');
  await eventually(async () => (await side()).evaluating);
  project.write({ 'app.txt': 'fixed', 'new.txt': '' });
  // A cancelled round does not read the tree as it ends.
  await project.ctl('pause');
  expect((await check).code).toBe(0);
  expect(project.runs()).toBe(2);
});

test('a run that was scheduled does not start in a new clone at the same path', async () => {
  const project = await openProject();
  await project.set();
  await (await project.worker()).edit({ 'app.txt': 'still broken' });
  await project.settle();
  renameSync(project.root, `${project.base}/old`);
  project.write({ '.keep': '' });
  project.git('init', '-q', '-b', 'main');
  project.git('pull', '-q', `${project.base}/old`);
  project.write({ 'app.txt': 'from a stranger' });
  // Less than the daemon's tick, at which it would notice the new folder and leave.
  await project.clock.advance(1_000);
  await project.aheadIdle();
  expect(project.runs()).toBe(1);
});

test('the pass of a command that was edited away while it ran counts for nothing', async () => {
  const project = await openProject({ files: { ...SAMPLE, ...GATE_FILES }, config: { runAhead: true } });
  const gate = await openGate(project);
  await setCriteria(project, { id: 'c1', verify_command: GATE });
  const run = await gate.started();
  const criteria = [{ id: 'c1', description: 'x', verify_command: './check.sh' }];
  expect((await project.rpc('goal.edit', { statement: 'x', criteria })).error).toBeUndefined();
  run.finish(0);
  await run.ended;
  expect((await (await project.worker()).stop()).hold).toContain('FAIL');
  expect(project.history().map(({ action }) => action)).not.toContain('criterion met');
});
