import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { findOnPath } from '../../client/setup/install-target.ts';
import { phonePaths } from '../../shared/phone/paths.ts';
import { queuePaths } from '../../shared/runs/paths.ts';
import type { Project } from '../project.ts';

const PROGRAMS = ['git', 'sh', 'env', 'ps', 'prlimit', 'nice', 'grep', 'test', 'true', 'touch', 'sleep'];

/** Leaves the project a PATH with no host, player, notifier or service manager on it. `systemctl` only says yes. */
export function confine({ base, env, write }: Project): void {
  for (const name of PROGRAMS) {
    const found = findOnPath(name, env);
    if (found) symlinkSync(found, `${base}/bin/${name}`);
  }
  symlinkSync(process.execPath, `${base}/bin/node`);
  write('../bin/systemctl', '#!/bin/sh\n');
  env.PATH = `${base}/bin`;
}

export function queueOf({ root, env }: Project) {
  const queue = queuePaths(root, env);
  if (!queue) throw new Error(`${root} is no repository.`);
  return queue;
}

/** Ends the project's runner and phone process, each of which takes its pid file with it. */
export async function endHelpers(project: Project): Promise<void> {
  for (const file of [queueOf(project).runner.pid, phonePaths(project.env).pid].filter(existsSync)) {
    process.kill(Number(readFileSync(file, 'utf8')), 'SIGTERM');
    while (existsSync(file)) await delay(20);
  }
}
