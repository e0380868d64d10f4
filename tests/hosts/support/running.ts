import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { queuePaths } from '../../../shared/runs/paths.ts';
import { processesOf } from '../../support/runs.ts';
import { eventually, isAlive, writeFiles } from '../../support/scratch.ts';
import type { Driver } from './driver.ts';
import type { Step, Turn } from './model.ts';
import { CLAIM, FAILURE, FIX, openWorld, type World } from './world.ts';

const INSTRUCTION = 'A standing instruction of the repository';
const FILES = {
  'ticket.md': '# Totals add up\n\n--- See @notes.txt, and keep the name of the function.\n',
  'notes.txt': 'The text of a file that the ticket only names\n',
  ...Object.fromEntries(['AGENTS', 'CLAUDE', 'GEMINI'].map((name) => [`${name}.md`, `${INSTRUCTION}\n`])),
};
const BAD_KEY: Turn = { error: { status: 401, message: 'This API key is not known' } };

export interface Running {
  /** The command that the user's PATH would have under the host's name. */
  command: string[];
  hasSandbox: boolean;
  /** More flags for `goalctl run`. */
  flags?: string[];
  /** Further set-up of the host. */
  configure?(world: World): void;
  /** The provider's answer at a usage limit, which resets at these Unix seconds. */
  usageLimit(resetsAt: number): Turn['error'];
  /** No hook can hold the agent, so goald starts it again. */
  endsAtEachStop?: boolean;
}

/** A usage limit as OpenAI reports it. */
export const openAiLimit = (resets_at: number): Turn['error'] => ({
  status: 429,
  message: 'The usage limit is reached',
  fields: { type: 'usage_limit_reached', resets_at },
  headers: {
    'retry-after-ms': '1',
    'x-codex-primary-used-percent': '100',
    'x-codex-primary-reset-at': String(resets_at),
  },
});

/** One ticket, from an installed goald with no `init`, through all that a night may bring. Each host start is costly. */
export function running(driver: Driver, host: Running): void {
  test(`a run on ${driver.host} outlasts a bad key, a usage limit and a kill, and ends on a proven branch`, async () => {
    let worktree = '';
    const wire = { ...driver.wire, reply: (turn, request) => driver.wire.reply(turn, request, worktree) };
    const world = await openWorld(
      { ...driver, wire },
      { init: false, files: FILES, userConfig: { reviewer: undefined } },
    );
    const { root, home, model, git, exec } = world;
    const { pid: runnerPid } = queuePaths(root, world.env).runner;
    onTestFinished(async () => {
      const pid = fs.existsSync(runnerPid) && Number(fs.readFileSync(runnerPid, 'utf8'));
      if (pid && isAlive(pid) && process.kill(pid)) await eventually(() => !isAlive(pid));
    });
    const launcher = `#!/bin/sh\necho $$ > ${home}/host-pid\nexec ${host.command.join(' ')} "$@"\n`;
    writeFiles(home, {
      [`bin/${driver.host}`]: launcher,
      '.gitconfig': '[user]\nname = tester\nemail = t@example.com\n',
    });
    host.configure?.(world);
    const theRun = async () => (await exec(['goalctl', 'runs', '--json'])).json[0];
    const checkout = () => [git('status', '--porcelain'), git('rev-parse', 'HEAD')];
    const before = checkout();

    model.forever(BAD_KEY);
    const flags = [...(host.hasSandbox ? [] : ['--unconfined']), ...(host.flags ?? [])];
    const first = await exec(['goalctl', 'run', 'ticket.md', '--check', 'npm test', '--yes', ...flags]);
    const refused = await theRun();
    expect(refused, first.out + first.err).toMatchObject({
      state: 'needs_you',
      attempts: 1,
      reason: expect.stringContaining('that works'),
    });
    expect(model.requests.length).toBeLessThanOrEqual(2);
    expect(model.requests[0].text).toMatch(/--- See \\?@notes.txt/);
    expect(model.requests[0].text).toContain(INSTRUCTION);
    expect(model.requests[0].text).not.toContain(FILES['notes.txt'].trim());

    worktree = refused.worktree;
    const hostPid = () => Number(fs.readFileSync(`${home}/host-pid`, 'utf8'));
    let limited: { pid: number; answer: Turn } | undefined;
    const limit = () => {
      limited = { pid: hostPid(), answer: { error: host.usageLimit(Math.ceil(Date.now() / 1_000) + 2) } };
      return limited.answer;
    };
    const kill = () => new Promise<Turn>(() => process.kill(hostPid(), 'SIGKILL'));
    const steps: Step[] = [
      { shell: `echo outside > ${home}/outside.txt; echo "$GOALD_RUN was here"` },
      limit,
      { goald: { name: 'check_goal' } },
      kill,
      CLAIM,
      { shell: 'cat total.js' },
      FIX,
      CLAIM,
      { say: '{"verdict": "ok", "concerns": []}' },
    ];
    model.forever((request) => {
      // The limit holds for as long as the host tries again by itself.
      const step = limited?.pid === hostPid() ? limited.answer : steps.shift();
      return typeof step === 'function' ? step(request) : step;
    });
    const resumed = await exec(['goalctl', 'runs', 'resume', refused.id]);
    const log = (await exec(['goalctl', 'runs', 'log', refused.id])).out;
    const run = await theRun();
    expect([resumed.code, run.state, run.attempts], log).toEqual([0, 'proven', host.endsAtEachStop ? 5 : 4]);
    expect(log).toMatch(/waiting.*(usage limit|will reset)[\s\S]*waiting.*SIGKILL/i);
    // The last request of the work holds what the agent did before the limit, so the session is the same.
    const [work, review] = model.requests.slice(-2);
    expect(work.text).toContain(`${run.id} was here`);
    expect(review.text).toContain('Review this change');
    // From `check_goal`, and from the hold.
    expect(work.text.split(FAILURE).length).toBeGreaterThan(2);
    // Six answers and the review, each counted once.
    expect(run.tokens).toBe(7 * 120);
    expect(fs.existsSync(`${home}/outside.txt`)).toBe(!host.hasSandbox);
    expect(git('diff', '--name-only', 'main', run.branch)).toBe('total.js\n');
    expect(git('-C', worktree, 'status', '--porcelain')).toBe('');
    expect(checkout()).toEqual(before);
    const isAgents = ({ command }) => !/\/goald(-runner)?\.cjs|ffplay|systemd-inhibit/.test(command);
    expect(processesOf(world.base).filter(isAgents)).toEqual([]);
  });
}
