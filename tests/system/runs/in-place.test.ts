import { expect, test } from 'vitest';
import { AWAIT_GO, FIX, runsProject } from '../../support/runs.ts';
import { eventually, writeFiles } from '../../support/scratch.ts';

type Project = ReturnType<typeof runsProject>;

const roleOfSession = async (project: Project) =>
  (await project.status()).sessions.find(({ id }: any) => id === 'worker').role;

test.each(['workers', 'all'])(
  "the user's session cannot take the goal of a parked run, with guard %s",
  async (guard) => {
    const project = runsProject();
    project.write({ '.goald/config.json': JSON.stringify({ guard }) });
    await project.start(`[ $TURN = 1 ] && goalctl block "Which one?" || { ${AWAIT_GO}; ${FIX}; }`, '--here');
    await project.startWork();
    const typed = (prompt: string) =>
      project.hook('UserPromptExpansion', { command_name: 'goal', command_args: prompt, prompt: `/goal ${prompt}` });
    expect(JSON.stringify(await typed('answer The first'))).not.toContain('Start on the goal');
    await eventually(() => project.turns().length === 2);
    expect(JSON.stringify(await typed('start'))).toContain('The goal belongs to the run fix-app');
    expect([await roleOfSession(project), (await project.stop()).hold]).toEqual(['standby', undefined]);
    writeFiles(project.home, { go: '' });
    await project.untilRun('proven');
  },
);

test("a stopped run is not resumed while the user's session works on its goal", async () => {
  const project = runsProject();
  await project.start(`[ $TURN = 1 ] && { ${AWAIT_GO}; }; ${FIX}`, '--here', '--detach');
  await eventually(() => project.turns().length === 1);
  await project.ctl('runs', 'stop', 'fix-app');
  await project.startWork();
  expect((await project.ctl('runs', 'resume')).out).toContain('A session works on the goal in this checkout');
  expect([await roleOfSession(project), project.turns().length]).toEqual(['worker', 1]);
  await project.hook('SessionEnd', { reason: 'prompt_input_exit' });
  expect((await project.ctl('runs', 'resume')).code).toBe(0);
});
