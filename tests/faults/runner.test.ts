import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { FIX, processesOf, runsProject } from '../support/runs.ts';
import { eventually, isAlive, writeFiles } from '../support/scratch.ts';
import { random } from './rig.ts';

const KILLS = Number(process.env.FAULT_RUNNER_KILLS || 200);
const BATCH = 4;

/**
 * Each turn leaves a file in the work, and says so only afterwards. It holds a lock, as does a process that it leaves
 * behind, so a second agent in the same worktree is seen.
 */
const AGENT = `exec 9> "$HOME/lock-$GOALD_RUN"
flock -n 9 || echo "$GOALD_RUN" >> "$HOME/twice"
setsid sleep 600 &
echo work > "turn-$TURN.txt" && echo "turn-$TURN.txt" >> "$HOME/work-$GOALD_RUN"
sleep 0.1
[ $TURN = 1 ] || ${FIX}`;

test(`${KILLS} kills of the runner lose no run and no work, start none twice, and leave no process`, {
  timeout: 900_000,
}, async () => {
  const project = runsProject({
    userConfig: { alarm: { mute: true } },
    config: { limits: { idleStops: 1_000, sameFailureStops: 1_000 } },
  });
  const agent = project.agent(AGENT);
  const before = project.checkout();
  const ids: string[] = [];
  const open = async () => (await project.list()).filter(({ state }) => state !== 'proven');
  const addRuns = async (count: number) => {
    for (let left = count; left > 0; left--) {
      ids.push(`job-${ids.length}`);
      const { code, err } = await project.ctl(
        'run',
        ids.at(-1),
        '--check',
        './check.sh',
        '--agent',
        agent,
        '--jobs',
        '2',
        '--yes',
        '--detach',
      );
      expect(code, err).toBe(0);
    }
  };

  for (let kills = 0; kills < KILLS; ) {
    if (kills % 10 === 0) await addRuns(BATCH - (await open()).length);
    // After a few kills in a row the runner stops its runs, and the user resumes them.
    await project.ctl('runs', 'resume', '--detach');
    await delay(random(`runner ${kills}`) * 400);
    const pid = project.runnerPid();
    if (!pid || !isAlive(pid)) {
      await addRuns(1);
      continue;
    }
    process.kill(pid, 'SIGKILL');
    kills += 1;
  }
  await eventually(async () => (await project.ctl('runs', 'resume')) && (await open()).length === 0);

  const runs = await project.list();
  expect(runs.map(({ id }) => id)).toEqual(ids);
  expect(project.homeFile('twice')).toBe('');
  for (const { id, commit } of runs) {
    const files = project.git('ls-tree', '--name-only', commit).split('\n');
    expect(files, id).toEqual(expect.arrayContaining(project.homeFile(`work-${id}`).trim().split('\n')));
    expect(project.git('log', '--format=%H', `main..goald/${id}`), id).toContain(commit);
  }
  expect((await project.ctl('history', '--json')).json.goals).toHaveLength(ids.length);
  expect(project.checkout()).toEqual(before);
  await eventually(() => !isAlive(project.runnerPid() || -1));
  await project.ctl('daemon', 'stop');
  await eventually(() => processesOf(project.base).length === 0).catch(() =>
    expect(processesOf(project.base)).toEqual([]),
  );
});

test('after every process is killed, as by a restart of the machine, `runs resume` carries on', async () => {
  const project = runsProject();
  await project.start(
    `[ $TURN = 1 ] && { echo half > half.txt; touch "$HOME/waiting"; sleep 600; }; ${FIX}`,
    '--detach',
  );
  await eventually(() => fs.existsSync(`${project.home}/waiting`));
  // Stopped first, so that none of them sees another end.
  const all = processesOf(project.base);
  for (const signal of ['SIGSTOP', 'SIGKILL']) for (const { pid } of all) process.kill(pid, signal);
  await eventually(() => all.every(({ pid }) => !isAlive(pid)));
  fs.rmSync(project.env.GOALD_RUNTIME_DIR, { recursive: true });

  expect(await project.list()).toMatchObject([{ state: 'stopped', next_command: 'goalctl runs resume fix-app' }]);
  expect((await project.ctl('runs', 'resume')).code).toBe(0);
  expect(project.git('diff', '--name-only', 'main', 'goald/fix-app')).toBe('app.txt\nhalf.txt\n');
});

test.each(['state', 'share'])(
  'with a full disk under ~/.local/%s, no agent starts, and the run goes on once there is room',
  async (folder) => {
    const project = runsProject({ files: { 'app.txt': 'broken\n', 'large.txt': 'x'.repeat(200_000) } });
    const disk = `${project.home}/.local/${folder}`;
    const goalctl = `node ${process.env.GOALD_TEST_PROGRAMS}/goalctl.cjs`;
    const run = `${goalctl} run "Fix the app" --check "grep -q fixed app.txt" --agent ${project.agent(FIX)} --yes`;
    writeFiles(project.home, {
      'night.sh': `mkdir -p ${disk}; mount -t tmpfs -o size=4m tmpfs ${disk}; cat /dev/zero > ${disk}/filler
${run} > "$HOME/first" 2>&1; cp "$HOME/turns" "$HOME/turns-when-full"
rm ${disk}/filler
${folder === 'state' ? run : `${goalctl} runs resume`} > "$HOME/second" 2>&1`,
    });
    await once(
      spawn('unshare', ['-m', 'sh', `${project.home}/night.sh`], {
        cwd: project.root,
        env: project.env,
        stdio: 'ignore',
      }),
      'exit',
    );
    expect(project.homeFile('first')).toMatch(/no space left|ENOSPC|unable to write/i);
    expect(project.homeFile('turns-when-full')).toBe('');
    expect(project.homeFile('second')).toContain('goalctl runs merge fix-app');
  },
);
