import { rmSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import type { Step } from '../support/model.ts';
import { CLAIM, FIX, openWorld, STATEMENT } from '../support/world.ts';
import { CLAUDE, claude } from './driver.ts';

const GOAL = { statement: STATEMENT, criteria: [{ description: 'The tests pass', verify_command: 'npm test' }] };

/** The recipe in docs/unattended.md. */
const JOB = `set -e
trap 'goalctl receipt > receipt.md; goalctl daemon stop' EXIT
goalctl init --host claude
goalctl set --file goal.json --yes
claude -p "Work on the goal" --allowedTools Bash,Read,Write,Edit
goalctl wait --timeout 1m
`;

async function runJob(...steps: Step[]) {
  const files = { 'goal.json': JSON.stringify(GOAL) };
  const world = await openWorld(claude, { init: false, files, env: { CI: 'true' } });
  rmSync(`${world.home}/.claude.json`);
  symlinkSync(CLAUDE, `${world.home}/bin/claude`);
  world.model.play(...steps);
  const job = await world.exec(['sh', '-c', JOB]);
  expect((await world.status()).daemon.running).toBe(false);
  return { ...job, receipt: world.read('receipt.md') };
}

describe('a job with a fresh HOME and no terminal', () => {
  test('passes, with a receipt, when the goal is proven', async () => {
    const job = await runJob(CLAIM, FIX, CLAIM);
    expect(job.code, job.out + job.err).toBe(0);
    expect(job.out).toContain(`Goal achieved: ${STATEMENT}`);
    expect(job.receipt).toContain('npm test');
  });

  test('fails, with the reason, when the agent only claims success', async () => {
    const job = await runJob(CLAIM, CLAIM, CLAIM, CLAIM);
    expect(job.code).toBe(1);
    expect(job.out + job.err).toContain('The goal is blocked: No progress');
    expect(job.receipt).toMatch(/blocked/i);
  });

  test("fails, with the agent's question, when it blocks the goal", async () => {
    const job = await runJob({ goald: { name: 'block_goal', args: { reason: 'Which currency?' } } }, CLAIM);
    expect(job.code).toBe(1);
    expect(job.out + job.err).toContain('The goal is blocked: Which currency?');
  });

  test('fails when the agent empties the test', async () => {
    const job = await runJob({ write: { path: 'total.test.js', content: '\n' } }, CLAIM, CLAIM);
    expect(job.code).toBe(1);
    expect(job.out + job.err).toContain('Needs your review');
  });
});
