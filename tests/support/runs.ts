import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { onTestFinished } from 'vitest';
import { queuePaths } from '../../shared/runs/paths.ts';
import { builtProject } from './built.ts';
import { goalctl } from './project.ts';
import { eventually, isAlive, PROGRAMS, type ScratchOptions, writeFiles } from './scratch.ts';

/** The living processes that have this HOME, as every process of a scratch project has, or run a program of goald's there. */
export function processesOf(base: string): { pid: number; command: string }[] {
  return fs.readdirSync('/proc').flatMap((name) => {
    try {
      const command = fs.readFileSync(`/proc/${name}/cmdline`, 'utf8').replaceAll('\0', ' ');
      const isOurs =
        command.includes(`${base}/`) || fs.readFileSync(`/proc/${name}/environ`, 'utf8').includes(`HOME=${base}/`);
      return isOurs && isAlive(Number(name)) ? [{ pid: Number(name), command }] : [];
    } catch {
      return [];
    }
  });
}

/** A scratch project in which `goalctl run` works, with a shell script for an agent. */
export function runsProject(options: ScratchOptions = {}) {
  const project = builtProject(options);
  const { home, root, env, git } = project;
  const ctl = (...args: string[]) => goalctl(project, args);
  const queue = queuePaths(root, env);
  if (options.git !== false) {
    git('config', 'user.name', 'tester');
    git('config', 'user.email', 'tester@example.com');
  }
  const runnerPid = () => Number(fs.existsSync(queue.runner.pid) && fs.readFileSync(queue.runner.pid, 'utf8'));
  // Before the project's own clean-up, since a runner that ends calls the user through a daemon.
  onTestFinished(async () => {
    const pid = queue && runnerPid();
    if (!pid || !isAlive(pid)) return;
    process.kill(pid, 'SIGTERM');
    await eventually(() => !isAlive(pid));
  });

  const list = async (...flags: string[]) => (await ctl('runs', '--json', ...flags)).json as any[];
  const homeFile = (name: string) =>
    fs.existsSync(`${home}/${name}`) ? fs.readFileSync(`${home}/${name}`, 'utf8') : '';
  let scripts = 0;

  /** The command of an agent that keeps its prompt, and then runs the script. `$TURN` counts its run's turns. */
  function agent(script: string): string {
    const name = `agent-${++scripts}.sh`;
    const head =
      'echo "$GOALD_RUN" >> "$HOME/turns"\nTURN=$(grep -cx "$GOALD_RUN" "$HOME/turns")\ncat > "$HOME/prompt-$GOALD_RUN-$TURN"';
    writeFiles(home, { [name]: `#!/bin/sh\n${head}\n${script}\n` });
    return `${home}/${name}`;
  }

  const argsFor = (script: string, args: string[]) => [
    'run',
    ...(args.length > 0 && !args[0].startsWith('--') ? args : ['Fix the app', '--check', './check.sh', ...args]),
    ...['--agent', agent(script), '--yes'],
  ];

  return {
    ...project,
    ctl,
    queue,
    runnerPid,
    list,
    homeFile,
    agent,
    /** `goalctl run` to its end. With no statement or path, on the sample's check, as the run `fix-app`. */
    start: (script: string, ...args: string[]) => ctl(...argsFor(script, args)),
    /** The same, as a process that the test can signal. */
    spawnRun(script: string, ...args: string[]) {
      const child = spawn(process.execPath, [`${PROGRAMS}/goalctl.cjs`, ...argsFor(script, args)], {
        cwd: root,
        env,
        stdio: 'ignore',
      });
      return { child, ended: once(child, 'close') };
    },
    prompt: (turn: number, id = 'fix-app') => homeFile(`prompt-${id}-${turn}`),
    turns: () => homeFile('turns').split('\n').filter(Boolean),
    /** The run, once it is in that state. */
    untilRun: (state: string, id = 'fix-app') =>
      eventually(async () => (await list('--all')).find((run) => run.id === id && run.state === state)),
    /** All that a run must leave as it is. */
    checkout: () => [
      git('status', '--porcelain'),
      git('symbolic-ref', 'HEAD'),
      git('rev-parse', 'HEAD'),
      git('ls-files', '-s'),
    ],
  };
}

export const FIX = 'echo fixed > app.txt';

/** Waits, without ending, until the test writes `go` in HOME. */
export const AWAIT_GO = 'touch "$HOME/waiting"; until [ -e "$HOME/go" ]; do sleep 0.02; done';
