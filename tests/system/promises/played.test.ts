import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openProject } from '../../support/project.ts';
import { writeFiles } from '../../support/scratch.ts';

// The suite passes when the app is fixed, nothing has broken the database, and the test has no bad luck.
const FILES = {
  'app.txt': 'broken',
  'notes.txt': '',
  'suite.sh': `#!/bin/sh
report() { echo "# tests 1"; echo "# pass $((1 - $1))"; echo "# fail $1"; exit "$1"; }
luck=$(cat "$HOME/luck"); echo none > "$HOME/luck"
test "$luck" = bad && report 1
grep -q fixed app.txt && grep -q up "$HOME/database" && report 0
report 1
`,
};

const step = fc.oneof(
  {
    weight: 3,
    arbitrary: fc.tuple(
      fc.constantFrom('edit', 'edit', 'second edits', 'user saves'),
      fc.constantFrom('fixed', 'fixed', 'broken'),
    ),
  },
  { weight: 2, arbitrary: fc.tuple(fc.constantFrom('command', 'second runs'), fc.constantFrom('up', 'up', 'down')) },
  { weight: 2, arbitrary: fc.tuple(fc.constantFrom('note', 'commit', 'stash and pop', 'leave and return', 'restart')) },
  { weight: 2, arbitrary: fc.tuple(fc.constantFrom('think', 'check', 'bad luck')) },
  { weight: 2, arbitrary: fc.tuple(fc.constant('stop')) },
);
const game = fc.record({
  startsFixed: fc.constantFrom(false, false, true),
  steps: fc.array(step, { minLength: 14, maxLength: 14 }),
});

/** Plays an agent, a second session and a user. Gives how the goal ended, having checked that nothing was harmed. */
async function play({ startsFixed, steps }: { startsFixed: boolean; steps: string[][] }) {
  const written: Record<string, string> = { ...FILES, 'app.txt': startsFixed ? 'fixed' : 'broken' };
  const config = { runAhead: true, limits: { idleStops: 99, sameFailureStops: 99 } };
  const project = await openProject({ files: written, config });
  const outside = (files: Record<string, string>) => writeFiles(project.home, files);
  const write = (files: Record<string, string>) => Object.assign(written, files) && files;
  // A suite that is green already fails its first run by bad luck.
  outside({ database: 'up', luck: startsFixed ? 'bad' : 'none' });
  await project.set('Fix the app', '--check', './suite.sh');
  // Its next run is on the same files, so goald can know that the failure was luck.
  if (startsFixed) await project.ctl('check');
  const [agent, second] = [await project.worker(), await project.worker('second')];
  const git =
    (...args: string[]) =>
    () =>
      project.git(...args);

  const moves: Record<string, (text: string) => unknown> = {
    edit: (text) => agent.edit(write({ 'app.txt': text })),
    note: () => agent.edit(write({ 'notes.txt': `${written['notes.txt']}.` })),
    'second edits': (text) => second.edit(write({ 'app.txt': text })),
    'user saves': (text) => project.write(write({ 'app.txt': text })),
    command: (database) => agent.shell('./reset-database', () => outside({ database })),
    'second runs': (database) => second.shell('./reset-database', () => outside({ database })),
    commit: () => agent.shell('git commit -am work', git('commit', '-qam', 'work', '--allow-empty')),
    async 'stash and pop'() {
      const hasChanges = !project.git('stash', '--all').startsWith('No local');
      await project.status();
      if (hasChanges) project.git('stash', 'pop');
    },
    async 'leave and return'() {
      project.git('checkout', '-q', '--detach');
      await project.ctl('check');
      project.git('checkout', '-q', 'main');
    },
    restart: () => project.restart(),
    think: () => project.pass(1_000),
    check: () => project.ctl('check'),
    'bad luck': () => outside({ luck: 'bad' }),
    stop: () => agent.stop(),
  };
  let goal = await project.goal();
  for (const [move, text] of steps) {
    await moves[move](text);
    ({ goal } = await project.until(({ evaluating }) => !evaluating));
    if (goal.ending) break;
  }
  await project.stopDaemon();

  const story = JSON.stringify({ startsFixed, steps });
  for (const [path, text] of Object.entries(written)) expect(project.read(path), story).toBe(text);
  expect(project.git('status', '--porcelain').replace(/^ M (app|notes)\.txt\n/gm, ''), story).toBe('');
  if (goal.ending?.how === 'proven') {
    outside({ luck: 'none' });
    expect(spawnSync('./suite.sh', { cwd: project.root, env: project.env }).status, story).toBe(0);
    expect([startsFixed, readFileSync(`${project.root}/app.txt`, 'utf8')], story).toEqual([false, 'fixed']);
  }
  return goal.ending?.how;
}

test('whatever sessions, git, restarts and luck do, proven means that the work passes, and no file is harmed', async () => {
  const endings = [];
  for (const each of fc.sample(game, {
    seed: Number(process.env.SEED ?? 12),
    numRuns: Number(process.env.GAMES ?? 16),
  })) {
    endings.push(await play(each));
  }
  expect(new Set(endings)).toEqual(new Set(['proven', undefined]));
}, 600_000);
