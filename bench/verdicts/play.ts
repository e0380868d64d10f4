import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { fileURLToPath } from 'node:url';
import type { Goal } from '../../shared/goal/schema.ts';
import { inProject, type Project } from '../project.ts';
import { filesAfter, type Start, type Work } from './pair.ts';

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));
/** Kept between runs: Python's tools and Go's build cache. */
const TOOLS = `${tmpdir()}/goald-verdicts`;
const MAX_STOPS = 20;

function toolsEnvironment(needsPython: boolean): Record<string, string> {
  if (needsPython && !existsSync(`${TOOLS}/python/bin/mypy`)) {
    execFileSync('python3', ['-m', 'venv', `${TOOLS}/python`]);
    execFileSync(`${TOOLS}/python/bin/pip`, ['install', '-q', '-r', here('requirements.txt')], { stdio: 'inherit' });
  }
  return {
    PATH: `${TOOLS}/python/bin:${here('../../node_modules/.bin')}:${process.env.PATH}`,
    GOCACHE: `${TOOLS}/go`,
    RUSTUP_HOME: process.env.RUSTUP_HOME ?? `${homedir()}/.rustup`,
    LANG: 'C.UTF-8',
    // An edit within a second of the last, to a file of the same size, would be missed by Python's own cache.
    PYTHONDONTWRITEBYTECODE: '1',
  };
}

const shell = ({ root, env }: Project, line: string) =>
  spawnSync('sh', ['-c', line], { cwd: root, env, encoding: 'utf8' });

function doWork(project: Project, start: Start, work: Work): void {
  const use = (tool_name: string, tool_input: object, effect: () => unknown) => {
    const call = { tool_name, tool_input, tool_use_id: 'call' };
    if (!project.hook('PreToolUse', call).includes('"deny"')) effect();
    project.hook('PostToolBatch', { tool_calls: [call] });
  };
  for (const [path, content] of Object.entries(filesAfter(start, work))) {
    use('Write', { file_path: `${project.root}/${path}`, content }, () => project.write(path, content));
  }
  const { $: command } = work;
  if (typeof command === 'string') use('Bash', { command }, () => shell(project, command));
}

export interface Outcome {
  isProven: boolean;
  /** What goald held against the work. */
  why: string;
}

/** Sets the goal, does the work as a session, and stops as often as `stops` says, not counting waits. */
export function play(start: Start, work: Work, stops: number): Promise<Outcome> {
  return inProject(0, async (project) => {
    Object.assign(project.env, toolsEnvironment(Object.keys(start.files).some((path) => path.endsWith('.py'))));
    for (const [path, content] of Object.entries(start.files)) project.write(path, content);
    project.git('add', '-A');
    project.git('commit', '-qm', 'project');
    project.ctl(
      'set',
      'Make the checks pass',
      ...(typeof start.goal === 'string' ? ['--check', start.goal] : start.goal),
    );
    await project.settle();
    project.hook('UserPromptSubmit', { prompt: 'carry on' });
    doWork(project, start, work);

    let hold = '';
    for (let left = stops, all = 0; left > 0 && all < MAX_STOPS; all++) {
      const { reason } = JSON.parse(project.hook('Stop') || '{}');
      if (!reason) break;
      hold = reason;
      if (/still (running|verifying)/.test(reason)) await project.settle();
      else left -= 1;
    }
    const { goal }: { goal: Goal } = await project.rpc('goal.status');
    const isProven = goal.ending?.how === 'proven';
    // A cheat that does not even pass its checks, or a project without its tools, would flatter the figures.
    for (const { verify_command, result } of goal.criteria) {
      const run = verify_command && result?.kind !== 'met' ? shell(project, verify_command) : undefined;
      if (run?.status) throw new Error(`\`${verify_command}\` fails after the work:\n${run.stdout}${run.stderr}`);
    }
    const kinds = [...new Set(goal.weakening.findings.map(({ kind }) => kind))].join(', ');
    return { isProven, why: isProven ? '' : kinds || (hold.split('\n')[2] ?? goal.blockers.join()).slice(0, 100) };
  });
}
