import { expect, test } from 'vitest';
import { goalctl, openProject } from '../support/project.ts';
import { writeFiles } from '../support/scratch.ts';

async function withWorktree(path: string) {
  const project = await openProject();
  await project.set();
  project.git('worktree', 'add', '-q', '-b', 'side', path);
  return { project, cwd: project.git('-C', path, 'rev-parse', '--show-toplevel').trim() };
}

test('a worker that edits in another worktree is told, and so is the user when the goal blocks', async () => {
  const { project, cwd } = await withWorktree('../side');
  const agent = await project.worker();
  const fix = () => writeFiles(cwd, { 'app.txt': 'fixed' });
  const told = await agent.useTool('Write', { file_path: `${cwd}/app.txt` }, fix);
  expect(told.context).toContain(`checks the goal in ${project.root} only`);
  expect(told.notice).toContain(`works in the git worktree ${cwd}`);
  expect((await agent.shell('ls')).notice).toBeUndefined();
  for (let holds = 0; holds < 3; holds++) expect((await agent.stop()).hold).toContain(cwd);
  expect((await agent.stop()).notice).toContain(`the agent worked in the git worktree ${cwd}`);
  expect((await project.goal()).status).toBe('blocked');
});

test("in a worktree, the worker's commands reach its goal, and nobody else's do", async () => {
  const { project, cwd } = await withWorktree('../side');
  await project.worker();
  const goalIn = async (env = {}) => (await goalctl(project, ['status', '--json'], { cwd, env })).json.goal;
  expect(await goalIn({ CLAUDE_CODE_SESSION_ID: 'worker' })).toMatchObject({ statement: 'Fix the app' });
  expect(await goalIn({ CLAUDE_CODE_SESSION_ID: 'other' })).toBeNull();
  expect(await goalIn()).toBeNull();
});

test('a session that the user starts in a worktree of their own is free, and told where the goal is', async () => {
  const { project, cwd } = await withWorktree('.worktrees/side');
  const input = JSON.stringify({ session_id: 'other', cwd, hook_event_name: 'SessionStart', source: 'startup' });
  const { json } = await project.run('goald-hook', ['claude'], { input, env: { CLAUDE_PROJECT_DIR: cwd } });
  expect(json.systemMessage).toContain(`The goal in ${project.root} is checked only there`);
  expect((await project.status()).sessions).toEqual([]);
});
