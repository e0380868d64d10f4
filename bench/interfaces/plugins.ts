import { fork } from 'node:child_process';
import { once } from 'node:events';
import type { Part } from './timer.ts';

/** A plugin reads its process's environment, so it is timed in a process that has only the project's. */
export const timePlugins: Part = async (timer) => {
  const { root, env } = timer.project;
  timer.project.hook('SessionEnd', { reason: 'logout' });
  for (const host of ['pi', 'opencode']) {
    const child = fork(new URL('plugin-host.ts', import.meta.url), [host], { cwd: root, env });
    child.on('message', ([name, ms]: [string, number]) => timer.add(name, ms));
    const [code] = await once(child, 'close');
    if (code !== 0) throw new Error(`The plugin for ${host} could not be timed.`);
  }
};
