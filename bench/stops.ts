import { spawnSync } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { bareNode, compare, type Row } from './measure.ts';
import { inProject, type Project } from './project.ts';

const QUICK_CHECK = 'grep -q fixed app.txt';

async function onCurrentEvidence(project: Project, baseline: () => unknown) {
  await project.set(QUICK_CHECK);
  return compare({ runs: 21, subject: project.heldStop, baseline });
}

/** The rival is the usual alternative: a Stop hook that runs the suite itself. */
async function againstAScript(project: Project): Promise<Row[]> {
  project.write('suite.sh', `#!/bin/sh\nsleep 2\n${QUICK_CHECK}\n`);
  project.write('../stop.sh', `#!/bin/sh\ncat > /dev/null\n./suite.sh || echo '{"decision": "block"}'\n`);
  await project.set('./suite.sh');
  const baseline = () => spawnSync(`${project.base}/stop.sh`, { cwd: project.root, env: project.env, input: '{}' });
  const after = (ms: number) =>
    compare({
      runs: 5,
      baseline,
      subject: project.heldStop,
      prepare: (run) => {
        project.edit(`attempt ${ms} ${run}`);
        return delay(ms);
      },
    });
  return [
    {
      work: "Stop, 2 s suite, 4 s after the agent's last edit, against a script",
      limit: 1 / 50,
      ...(await after(4_000)),
    },
    { work: 'Stop straight after the edit, against that script', limit: 1.05, ...(await after(0)) },
  ];
}

/** Agents run the tests before they stop. Only the suite's own time is the baseline. */
async function editTestStop(project: Project): Promise<Row> {
  project.write('suite.sh', `#!/bin/sh\nsleep 10\ncat app.txt\n${QUICK_CHECK}\n`);
  project.ctl('init', '--host', 'claude');
  project.env.CLAUDE_PID = String(process.pid);
  await project.set('./suite.sh');
  function subject(run: number): void {
    project.edit(`attempt ${run}`);
    const shown = project.shell('./suite.sh 2>&1 | tail -5');
    if (shown !== `attempt ${run}`) throw new Error(`The agent was shown: ${shown}`);
    project.heldStop();
  }
  const baseline = () => spawnSync('./suite.sh', { cwd: project.root, env: project.env });
  return {
    work: 'edit, test and Stop, against one run of a 10 s suite',
    limit: 1.15,
    ...(await compare({ runs: 3, subject, baseline })),
  };
}

async function fiftyCriteria(project: Project): Promise<Row> {
  const commands = Array.from({ length: 50 }, (_, index) => `node -e ${index}`);
  await project.set(...commands.slice(1), 'node -e process.exitCode=1');
  const loop = () => spawnSync('sh', ['-c', commands.join('; ')], { cwd: project.root, env: project.env });
  return {
    work: '50 criteria, against a shell loop',
    limit: 1.2,
    ...(await compare({ runs: 9, subject: () => project.ctl('check'), baseline: loop })),
  };
}

async function holdSize(project: Project): Promise<Row> {
  const criteria = ['All tests pass', 'Coverage is at least 90%', 'Lint is clean'].map((description) => ({
    description,
    verify_command: 'false',
  }));
  await project.rpc('goal.set', {
    statement: 'Make the test suite pass',
    criteria,
    replace: true,
    limits: { stops: 100 },
  });
  return {
    work: 'a hold for three criteria',
    value: Buffer.byteLength(project.heldStop()),
    baseline: 450,
    unit: 'bytes',
    limit: 1,
  };
}

export async function benchStops(): Promise<Row[]> {
  const small = await inProject(1_000, async (project) => [
    { work: 'Stop on current evidence, 1,000 files', limit: 1.8, ...(await onCurrentEvidence(project, bareNode)) },
    ...(await againstAScript(project)),
    await fiftyCriteria(project),
    await holdSize(project),
  ]);
  const large = await inProject(50_000, async (project) => {
    const gitStatus = () => project.git('status', '--porcelain');
    gitStatus();
    const stop = await onCurrentEvidence(project, gitStatus);
    const hook = await compare({ runs: 21, subject: () => project.hook('UserPromptSubmit', { prompt: 'carry on' }) });
    return {
      work: 'Stop on current evidence, 50,000 files, against 2 × git status + a hook',
      limit: 1,
      ...stop,
      baseline: 2 * stop.baseline + hook.value,
    };
  });
  return [...small, await inProject(1_000, editTestStop), large];
}
