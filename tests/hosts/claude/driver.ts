import { expect } from 'vitest';
import { writeFiles } from '../../support/scratch.ts';
import type { Driver } from '../support/driver.ts';
import { sessionIn } from '../support/terminal.ts';
import { API_KEY, hostProgram, openWorld, type StartOptions, type World, type WorldOptions } from '../support/world.ts';
import { anthropicWire } from './wire.ts';

export const CLAUDE = hostProgram('claude');
const MAY_WORK = ['--allowedTools', 'Bash,Read,Write,Edit'];

/** Runs `claude -p`. */
export const print = (world: World, message: string, args: string[] = [], more?: StartOptions) =>
  world.exec([CLAUDE, '-p', message, ...MAY_WORK, ...args], more);

/** Opens the TUI, at its prompt. Its usual auto mode needs a safety check that only a real server makes. */
export async function openTui(world: World, args: string[] = MAY_WORK) {
  const terminal = await world.terminal([CLAUDE, '--permission-mode', 'default', ...args]);
  await terminal.waitFor('❯');
  return terminal;
}

export const claude: Driver = {
  host: 'claude',
  wire: anthropicWire,

  configure({ env, home, root, model }) {
    Object.assign(env, {
      ANTHROPIC_API_KEY: API_KEY,
      ANTHROPIC_BASE_URL: model.url,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_TELEMETRY: '1',
      DISABLE_ERROR_REPORTING: '1',
      DISABLE_AUTOUPDATER: '1',
    });
    const firstRunAnswers = {
      hasCompletedOnboarding: true,
      theme: 'dark',
      customApiKeyResponses: { approved: [API_KEY.slice(-20)], rejected: [] },
      projects: { [root]: { hasTrustDialogAccepted: true } },
    };
    writeFiles(home, { '.claude.json': JSON.stringify(firstRunAnswers) });
  },

  async run(world, message) {
    const { code, out, err } = await print(world, message);
    expect(code, out + err).toBe(0);
  },

  open: async (world) => sessionIn(await openTui(world), 'Interrupted'),

  // Claude Code overwrites no file that it has not read since the compaction.
  compaction: [{ shell: 'ls' }, { shell: 'pwd', usage: { input: 985_000 } }, { shell: 'cat total.js' }],
};

/** A world for Claude Code, with the usual goal set. */
export async function withGoal(options: WorldOptions = {}, ...flags: string[]) {
  const world = await openWorld(claude, options);
  await world.setGoal(...flags);
  return world;
}
