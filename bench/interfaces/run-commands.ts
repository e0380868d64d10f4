import { existsSync, rmSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import type { Part, Timer } from './timer.ts';

const argsOf = (id: string, agent: string) => [id, '--check', `test -f ${id}`, '--agent', agent, '--allow', '--yes'];

async function provenRun(timer: Timer, id: string): Promise<void> {
  await timer.command('run', argsOf(id, `touch ${id}`));
  for (const line of ['runs', 'runs --all']) await timer.command(line);
  await timer.firstOutput('runs --watch');
  for (const line of [
    'runs log',
    'status --run',
    'receipt --run',
    'review --diff --run',
    'runs merge',
    'runs remove',
  ]) {
    await timer.command(line, [id]);
  }
}

async function stoppedRun(timer: Timer, id: string): Promise<void> {
  const started = `${timer.project.base}/started`;
  async function untilAgentWorks(): Promise<void> {
    while (!existsSync(started)) await delay(20);
    rmSync(started);
  }
  await timer.command('run --detach', argsOf(id, `touch ${started}; sleep 600`));
  await untilAgentWorks();
  await timer.command('runs stop', [id]);
  await timer.command('runs resume --detach', [id]);
  await untilAgentWorks();
  await timer.command('runs stop', [id]);
  timer.project.ctl('runs', 'remove', id);
}

export const timeRunCommands: Part = async (timer, round) => {
  await provenRun(timer, `job${round}`);
  await stoppedRun(timer, `slow${round}`);
};
