import { expect } from 'vitest';
import { writeFiles } from '../../support/scratch.ts';
import type { Driver } from '../support/driver.ts';
import type { ModelRequest } from '../support/model.ts';
import { sessionIn } from '../support/terminal.ts';
import {
  API_KEY,
  CLAIM,
  hostProgram,
  openWorld,
  type StartOptions,
  type World,
  type WorldOptions,
} from '../support/world.ts';
import { geminiWire } from './wire.ts';

const GEMINI = [hostProgram('node'), hostProgram('gemini'), '--model', 'gemini-2.5-pro'];

/** Runs `gemini -p`. */
export const print = (world: World, message: string, more?: StartOptions) =>
  world.exec([...GEMINI, '--yolo', '-p', message], more);

/** Opens the TUI, at its prompt. */
export async function openTui(world: World, args = ['--yolo']) {
  const terminal = await world.terminal([...GEMINI, ...args]);
  await terminal.waitFor('Type your message');
  return terminal;
}

export async function withGoal(options?: WorldOptions) {
  const world = await openWorld(gemini, options);
  await world.setGoal();
  return world;
}

export const timesTold = ({ text }: ModelRequest) => text.split('## Active Goal').length - 1;

export const gemini: Driver = {
  host: 'gemini',
  wire: geminiWire,

  configure({ env, home, root, model }) {
    Object.assign(env, { GEMINI_API_KEY: API_KEY, GOOGLE_GEMINI_BASE_URL: model.url });
    const settings = {
      security: { auth: { selectedType: 'gemini-api-key' } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
    };
    writeFiles(home, {
      '.gemini/settings.json': JSON.stringify(settings),
      '.gemini/trustedFolders.json': JSON.stringify({ [root]: 'TRUST_FOLDER' }),
    });
  },

  async run(world, message) {
    const { code, out, err } = await print(world, message);
    expect(code, out + err).toBe(0);
  },

  open: async (world) => sessionIn(await openTui(world), 'Request cancelled'),

  compaction: [{ ...CLAIM, usage: { input: 600_000 } }],
};
