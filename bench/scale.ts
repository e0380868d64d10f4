// What the daemon's two largest jobs cost, and whether it answers meanwhile. Linux only.
import { execFile } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { type Row, time } from './measure.ts';
import { inProject, type Project, program } from './project.ts';
import { testFile } from './test-files.ts';
import { bareMegabytes, IDLE_MS, megabytesOf, totalCpuMsOf, totalMegabytesOf } from './usage.ts';

/** A third of what the first release was measured at. */
const BUDGETS = { setMs: 7_500 / 3, comparisonMs: 10_000 / 3, comparisonMegabytes: 260 / 3 };
/** A user notices no shorter wait. */
const HOOK_BUDGET_MS = 250;
const CHECK = 'grep -q fixed app.txt';

/** As `project.ctl`, but the benchmark goes on meanwhile. */
const startCtl = ({ root, env }: Project, ...args: string[]) =>
  promisify(execFile)(process.execPath, [program('goalctl'), ...args], { cwd: root, env, maxBuffer: 2 ** 28 });

/** The largest of what `sample` gives, again and again, until the job ends. */
async function largestDuring(job: Promise<unknown>, sample: () => number | Promise<number>): Promise<number> {
  let largest = 0;
  const ended = job.then(() => true);
  do largest = Math.max(largest, await sample());
  while (!(await Promise.race([ended, delay(20)])));
  return largest;
}

async function slowestHook(project: Project): Promise<number> {
  const read = { tool_name: 'Read', tool_use_id: 'read', tool_input: { file_path: `${project.root}/app.txt` } };
  return Math.max(
    await time(() => project.hook('PreToolUse', read)),
    await time(() => project.hook('SessionStart', { source: 'resume' })),
  );
}

/** Does the job twice, each time in a new daemon: once for its cost, and once while hooks arrive. */
async function costOf(project: Project, job: () => Promise<unknown>) {
  const restart = async () => {
    project.stopDaemon();
    project.ctl('daemon', 'start');
    await project.settle();
  };
  await restart();
  const before = totalCpuMsOf(project.pid());
  const megabytes = await largestDuring(job(), () => totalMegabytesOf(project.pid()));
  const cpuMs = totalCpuMsOf(project.pid()) - before;
  await restart();
  return { cpuMs, megabytes, hookMs: await largestDuring(job(), () => slowestHook(project)) };
}

const against = (work: string, value: number, baseline: number, unit: string): Row => ({
  work: `${work}, against a budget`,
  value,
  baseline,
  unit,
  limit: 1,
});

const setting = () =>
  inProject(100_000, async (project) => {
    // As in a clone.
    project.git('repack', '-adq', '--window=0');
    const { cpuMs, hookMs } = await costOf(project, async () => {
      await startCtl(project, 'set', 'Make the test suite pass', '--replace', '--check', CHECK);
      await project.settle();
    });
    return [
      against('CPU time of set and its first round, 100,000 files', cpuMs, BUDGETS.setMs, 'ms'),
      against('slowest hook meanwhile', hookMs, HOOK_BUDGET_MS, 'ms'),
    ];
  });

/** Sets a goal on this many test files and edits each. Gives the job of comparing them. */
async function editTests(project: Project, count: number) {
  const files = Array.from({ length: count }, (_, index) => testFile(index));
  for (const { path, before } of files) project.write(path, before);
  project.git('add', '-A');
  project.git('commit', '-qm', 'tests');
  await project.set(CHECK);
  for (const { path, after } of files) project.write(path, after);
  const weakened = files.filter(({ edit }) => edit === 'changed assertion').length;
  return async () => {
    const { findings } = JSON.parse((await startCtl(project, 'review', '--json')).stdout);
    if (findings.length !== weakened) throw new Error(`${weakened} files were weakened, and ${findings.length} found`);
  };
}

async function idleAfter(project: Project, what: string): Promise<Row> {
  await delay(IDLE_MS);
  const [value, baseline] = [megabytesOf(project.pid()), await bareMegabytes()];
  return { work: `idle memory after ${what}, against bare Node`, value, baseline, unit: 'MB', limit: 1.7 };
}

const largeComparison = () =>
  inProject(0, async (project) => {
    const { cpuMs, megabytes, hookMs } = await costOf(project, await editTests(project, 3_000));
    return [
      against('CPU time of comparing 3,000 changed test files', cpuMs, BUDGETS.comparisonMs, 'ms'),
      against('its peak memory', megabytes, BUDGETS.comparisonMegabytes, 'MB'),
      against('slowest hook meanwhile', hookMs, HOOK_BUDGET_MS, 'ms'),
      await idleAfter(project, 'that comparison'),
    ];
  });

const usualComparison = () =>
  inProject(1_000, async (project) => {
    await (await editTests(project, 9))();
    return idleAfter(project, 'comparing 9 test files among 1,000 files');
  });

export const benchScale = async (): Promise<Row[]> => [
  ...(await setting()),
  ...(await largeComparison()),
  await usualComparison(),
];
