import { readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { openRunsWorld } from '../../tests/hosts/claude/runs.ts';
import { CLAIM, PACKAGE } from '../../tests/hosts/support/world.ts';
import { processesOf } from '../../tests/support/runs.ts';
import { report } from './rows.ts';

const QUEUED = 50;
const LIVE = 8;
/** As long as a model may think. */
const THINKING_MS = 15_000;

function privateMegabytes(pid: number): number {
  const sizes = readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8').matchAll(/^Private_\w+: +(\d+) kB/gm);
  return [...sizes].reduce((sum, [, kilobytes]) => sum + Number(kilobytes) / 1_024, 0);
}

test('the memory of a full queue', async () => {
  const tickets = Array.from({ length: QUEUED }, (_, index) => [`tickets/t${index}.md`, `# Ticket number ${index}\n`]);
  const world = await openRunsWorld({ files: Object.fromEntries(tickets) });
  // Each agent makes a false claim and is held, and then its model thinks.
  const heard = new Map<string, number>();
  let allThinking = () => {};
  const thinking = new Promise<void>((resolve) => (allThinking = resolve));
  world.model.forever(({ text }) => {
    const ticket = /Ticket number \d+/.exec(text)?.[0] ?? '';
    heard.set(ticket, (heard.get(ticket) ?? 0) + 1);
    if ([...heard.values()].filter((count) => count > 1).length === LIVE) allThinking();
    return heard.get(ticket) === 1 ? CLAIM : new Promise(() => {});
  });
  await world.goalctl('run', 'tickets', '--check', 'npm test', '--jobs', `${LIVE}`, '--yes', '--detach');
  await thinking;
  await delay(THINKING_MS);

  const isGoalds = ({ command }: { command: string }) =>
    (command.includes(PACKAGE) || /socat STDIO|inhibit/.test(command)) && !command.includes('--print');
  const own = processesOf(world.base).filter(isGoalds);
  const value = own.reduce((sum, { pid }) => sum + privateMegabytes(pid), 0) / LIVE;
  expect(heard.size).toBe(LIVE);
  report({
    work: `goald's private memory for each of ${LIVE} live runs, of ${QUEUED}`,
    value,
    baseline: 30,
    unit: 'MB',
    limit: 1,
  });
});
