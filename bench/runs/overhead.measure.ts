import { expect, test } from 'vitest';
import { openRunsWorld } from '../../tests/hosts/claude/runs.ts';
import { FIX } from '../../tests/hosts/support/world.ts';
import { writeFiles } from '../../tests/support/scratch.ts';
import { compare } from '../measure.ts';
import { report } from './rows.ts';

/** The git steps and checks of a run: the start, the work, the commit, and the clean checkout. */
const BARE_SCRIPT = `set -e
git worktree add -q -b "bare/$1" "$HOME/bare-$1"
cd "$HOME/bare-$1"
! npm test
"$HOME/agent.sh"
npm test
git add -A
git commit -qm "$1"
git worktree add -q --detach "$HOME/clean-$1"
(cd "$HOME/clean-$1" && npm test)
git worktree remove --force "$HOME/clean-$1"`;

const sourcesOf = (count: number) =>
  Array.from({ length: count }, (_, index) => [
    `src/m${Math.floor(index / 10)}/f${index}${index % 10 ? '' : '.test'}.js`,
    `export const value = ${index};\n`.repeat(20),
  ]);

test.each([100, 5_000])('preparing, committing and the clean checkout, with %d files', async (count) => {
  const world = await openRunsWorld({
    files: Object.fromEntries(sourcesOf(count)),
    userConfig: { alarm: { mute: true } },
  });
  writeFiles(world.home, { 'agent.sh': `#!/bin/sh\necho '${FIX.write?.content}' > total.js\n` });
  let scripts = 0;
  const { value, baseline } = await compare({
    runs: 5,
    // So that each run pays for starting the project's daemon, as a first one does.
    prepare: () => world.goalctl('daemon', 'stop'),
    subject: (run) =>
      world.goalctl('run', `Job ${run}`, '--check', 'npm test', '--agent', `${world.home}/agent.sh`, '--yes'),
    baseline: async () => expect((await world.exec(['sh', '-c', BARE_SCRIPT, 'sh', `job-${++scripts}`])).code).toBe(0),
  });
  const work = `A whole run on ${count} files, less one second, against a bare script`;
  report({ work, value: value - 1_000, baseline, unit: 'ms', limit: 1.3 });
});
