import fs from 'node:fs';
import { openWorld, type World, type WorldOptions } from '../support/world.ts';
import { CLAUDE, claude } from './driver.ts';

/** A project with no `init`, in which `goalctl run` finds Claude Code on the PATH. */
export async function openRunsWorld(options: WorldOptions = {}): Promise<World> {
  const world = await openWorld(claude, { ...options, init: false });
  fs.symlinkSync(CLAUDE, `${world.home}/bin/claude`);
  world.git('config', 'user.name', 'tester');
  world.git('config', 'user.email', 'tester@example.com');
  return world;
}
