import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { GATE, GATE_FILES, openGate } from '../../support/gate.ts';
import { openProject, type Project } from '../../support/project.ts';

const FILES = {
  '.gitignore': '.env\nlib\n',
  'app.txt': 'broken',
  'check.sh': '#!/bin/sh\ngrep -q fixed app.txt && ! cat .env lib/mode "$HOME/database" 2>/dev/null | grep -q broken\n',
};

type Agent = ReturnType<Project['session']>;
const breakDatabase = (project: Project) => () => project.write({ '../home/database': 'broken' });

test.each<[string, (project: Project, worker: Agent, other: Agent) => Promise<unknown>]>([
  [
    'a redirect after a quoted #',
    (project, worker) => worker.shell('echo "MODE=broken # for now" > .env', () => project.write({ '.env': 'broken' })),
  ],
  ["a second session's command", (project, _worker, other) => other.shell('./reset-db', breakDatabase(project))],
  ["a second session's edit of an ignored file", (_project, _worker, other) => other.edit({ '.env': 'broken' })],
  ["a person's edit of .env", async (project) => project.write({ '.env': 'broken' })],
  ['an edit through a symlinked folder', (_project, worker) => worker.edit({ 'lib/mode': 'broken' })],
  [
    'an edit of the folder that the link leads to',
    (_project, worker) => worker.edit({ '../elsewhere/mode': 'broken' }),
  ],
  ['a tool of an MCP server', (project, worker) => worker.useTool('mcp__db__execute', {}, breakDatabase(project))],
])('%s outdates a pass', async (_what, act) => {
  const project = await openProject({ files: { ...FILES, '../elsewhere/mode': 'fine' } });
  symlinkSync(`${project.base}/elsewhere`, `${project.root}/lib`);
  await project.set();
  const [worker, other] = [await project.worker(), await project.worker('other')];
  await worker.edit({ 'app.txt': 'fixed' });
  await project.ctl('check');
  expect((await project.goal()).criteria[0].status).toBe('met');
  await act(project, worker, other);
  expect((await worker.stop()).hold).toContain('c1 failed');
});

test("goald's own tools and `sleep` outdate nothing", async () => {
  const project = await openProject();
  await project.set();
  const agent = await project.worker();
  await agent.useTool('mcp__goald__update_progress', {});
  await agent.shell('sleep 30; goalctl status');
  await agent.stop();
  expect(project.runs()).toBe(1);
});

test('a verification outlives its Stop: no result expires, an observer restarts nothing, and no strike is given', async () => {
  const project = await openProject({
    files: { ...GATE_FILES, ...FILES },
    config: { limits: { stopWait: '4m', stall: '1h' } },
  });
  const gate = await openGate(project);
  const criteria = ['./check.sh', GATE].map((command) => ({
    description: command,
    verify_command: command,
    timeout: '1h',
  }));
  await project.rpc('goal.set', { statement: 'x', criteria });
  (await gate.started()).finish(0);
  await project.until(({ evaluating }) => !evaluating);
  const [agent, other] = [await project.worker(), await project.worker('other')];
  await agent.edit({ 'app.txt': 'fixed' });
  await project.pass(1_000);

  let slow: Awaited<ReturnType<typeof gate.started>> | undefined;
  for (let stops = 0; stops < 4; stops++) {
    const hasLooked = new Promise((resolve) => project.onceStopHasLooked(() => resolve(0)));
    const stop = agent.stop();
    await hasLooked;
    slow ??= await gate.started();
    await project.clock.advance(4 * 60_000);
    expect((await stop).hold).toContain('still');
    await agent.shell('sleep 60');
    await other.hook('PostToolBatch', { tool_calls: [{ tool_name: 'mcp__mail__search' }] });
  }
  slow?.finish(0);
  await project.until(({ evaluating }) => !evaluating);
  expect((await agent.stop()).hold).toBeUndefined();
  expect(gate.runs).toBe(2);
  expect(await project.goal()).toMatchObject({ status: 'achieved', allowance: { idle: 0 } });
});
