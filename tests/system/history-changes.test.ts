import fs from 'node:fs';
import { expect, test } from 'vitest';
import { followTrails } from '../../daemon/dashboard/trail.ts';
import { WholeGoals } from '../../daemon/graph/whole-goals.ts';
import { pause, resume } from '../../shared/goal/lifecycle.ts';
import { addTask, finishTask, startTask } from '../../shared/goal/tasks.ts';
import { readGoalHistory } from '../../shared/project/history.ts';
import { openProject, type Project } from '../support/project.ts';

const edit = (project: Project, transition: (change: any, goal: any) => unknown) =>
  project.update((change) => void transition(change, change.state.goals[0]));

async function withTasks(count: number) {
  const project = await openProject();
  await project.set();
  const steps = Array.from({ length: count }, (_, index) => [
    edit(project, (change, goal) => addTask(change, goal, { description: `Port module ${index} to the new API` })),
    edit(project, (change, goal) => startTask(change, goal, `t${index + 1}`)),
    edit(project, (change, goal) => finishTask(change, goal, `t${index + 1}`)),
    edit(project, pause),
    edit(project, resume),
  ]);
  await Promise.all(steps.flat());
  return project;
}

async function replayed(project: Project) {
  const goals = [];
  for await (const { goal } of readGoalHistory(project.paths.history, (await project.goal()).id)) {
    if (goal) goals.push(goal);
  }
  return goals;
}

test('the history grows in step with the number of tasks', async () => {
  const bytes = async (count: number) => fs.statSync((await withTasks(count)).paths.history).size;
  expect(await bytes(100)).toBeLessThan(5.5 * (await bytes(20)));
});

test('every form of the goal can be rebuilt, through removals, moves and a restart', async () => {
  const project = await withTasks(3);
  const forms = [];
  for (const change of [
    (goal) => goal.tasks.splice(1, 1),
    (goal) => goal.tasks.reverse(),
    (goal) => Object.assign(goal, { brief: 'Why', constraints: ['No new packages'] }),
    (goal) => goal.criteria.unshift({ ...goal.criteria[0], id: '7' }),
    'restart',
    (goal) => Object.assign(goal, { brief: null, tasks: [] }),
    (goal) => goal.criteria.shift(),
  ]) {
    if (typeof change === 'string') await project.restart();
    else {
      await edit(project, ({ log }, goal) => {
        change(goal);
        forms.push({ ...JSON.parse(JSON.stringify(goal)), progress: [] });
        log(goal, 'claimed', 'a form');
      });
    }
  }
  const { id } = await project.goal();
  const found = [];
  for await (const { note, goal } of readGoalHistory(project.paths.history, id))
    if (note === 'a form') found.push(goal);
  expect(found).toEqual(forms);
  expect(project.history().filter(({ note, changes }) => note === 'a form' && changes).length).toBeGreaterThan(2);
});

test('the list of goals, the dashboard and a graph that starts midway all see the changes', async () => {
  const project = await withTasks(4);
  await project.ctl('pause');
  const { id, tasks } = await project.goal();
  expect((await project.ctl('history', '--json')).json.goals).toMatchObject([
    { statement: 'Fix the app', session: null, status: 'paused', how: null, ended_at: null },
  ]);
  expect((await followTrails()(project.paths.history, id))?.goal).toMatchObject({ status: 'paused', tasks });
  const from = project.history().findLastIndex(({ changes }) => changes);
  const filled = await new WholeGoals(project.paths.history).fillIn(project.history().slice(from));
  expect(filled[0].goal?.tasks).toEqual(tasks);
});

test('a torn line loses only its own change, and the goal is listed even without its first line', async () => {
  const project = await withTasks(4);
  // After a restart the goal is written whole, so the last line is sure to hold only changes.
  await project.restart();
  await project.ctl('note', 'Halfway');
  await project.ctl('snooze', '1m', 'CI');
  await project.ctl('pause');
  const lines = fs.readFileSync(project.paths.history, 'utf8').split('\n');
  const tear = (isTorn: (line: string) => boolean) =>
    fs.writeFileSync(project.paths.history, lines.map((line) => (isTorn(line) ? line.slice(0, 90) : line)).join('\n'));
  tear((line) => line.includes('"action":"task added","note":"t2'));
  expect((await replayed(project)).at(-1)?.tasks).toEqual((await project.goal()).tasks);
  tear((line) => line.includes('"goal":{'));
  expect((await project.ctl('history', '--json')).json.goals).toMatchObject([
    { statement: 'Fix the app', status: 'paused' },
  ]);
});

test('a history that is deleted under a running daemon starts again with the whole goal', async () => {
  const project = await withTasks(1);
  fs.rmSync(project.paths.history);
  await project.ctl('pause');
  expect(project.history()).toMatchObject([{ action: 'paused', goal: { tasks: [{ id: 't1' }] } }]);
});
