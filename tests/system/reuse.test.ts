import { rmSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openProject } from '../support/project.ts';
import { writeFiles } from '../support/scratch.ts';

// One check reads the tree and writes into it. One has inputs. One reads something that only a command can change.
const FILES = {
  'a.txt': 'no',
  'pkg/b.txt': 'no',
  'tree.sh': '#!/bin/sh\necho run >> "$HOME/runs"\necho $$ >> output.txt\ngrep -q yes a.txt && test ! -e poison/file\n',
  'outside.sh': '#!/bin/sh\ngrep -q yes "$HOME/service"\n',
};
const CRITERIA = [
  { description: 'tree', verify_command: './tree.sh' },
  { description: 'package', verify_command: 'grep -q yes pkg/b.txt', inputs: ['pkg'] },
  { description: 'outside', verify_command: './outside.sh' },
  // Never claimed, so that the goal goes on to the end of the script.
  { description: 'manual' },
];

const answer = fc.constantFrom('yes', 'yes', 'no');
const file = fc.constantFrom('a.txt', 'pkg/b.txt', 'notes.txt');
const step = fc.oneof(
  fc.tuple(fc.constantFrom('edit', 'edit unseen', 'bystander edit'), file, answer),
  fc.tuple(fc.constantFrom('command', 'poison'), fc.constant(''), answer),
  fc.tuple(fc.constantFrom('check', 'think', 'read')),
  fc.tuple(fc.constant('stop')),
);

async function verdicts(script: string[][], env: Record<string, string>) {
  const project = await openProject({ files: FILES, env, config: { limits: { idleStops: 99, sameFailureStops: 99 } } });
  await project.rpc('goal.set', { statement: 'x', criteria: CRITERIA });
  await project.until(({ evaluating }) => !evaluating);
  const agent = await project.worker();
  const seen = [];
  for (const [action, path = '', text = ''] of script) {
    if (action === 'edit') await agent.edit({ [path]: text });
    if (action === 'edit unseen') project.write({ [path]: text });
    if (action === 'bystander edit') await project.session('other').edit({ [path]: text });
    if (action === 'command') await agent.shell('restart-service', () => writeFiles(project.home, { service: text }));
    if (action === 'poison' && text === 'no') project.write({ 'poison/file': '' });
    if (action === 'poison' && text === 'yes') rmSync(`${project.root}/poison/file`, { force: true });
    if (action === 'read') await agent.shell('cat a.txt');
    if (action === 'think') await project.pass(1_000);
    if (action === 'check') await project.rpc('goal.evaluate');
    if (action !== 'stop') continue;
    const { hold = '' } = await agent.stop();
    await project.until(({ evaluating }) => !evaluating);
    await project.pass(1_000);
    const { goal } = await project.until(({ evaluating }) => !evaluating);
    seen.push({
      allMet: hold.includes('goalctl claim'),
      results: goal.criteria.map(({ result }: any) => result?.kind),
    });
  }
  await project.stopDaemon();
  return { seen, runs: project.runs() };
}

test('over random edits, commands, runs and stops, the verdicts with reuse on equal those with it off', async () => {
  const totals = { on: 0, off: 0, allMet: 0 };
  for (const script of fc.sample(fc.array(step, { minLength: 30, maxLength: 30 }), { seed: 7, numRuns: 8 })) {
    const [on, off] = await Promise.all([verdicts(script, {}), verdicts(script, { GOALD_NO_REUSE: '1' })]);
    expect(on.seen, JSON.stringify(script)).toEqual(off.seen);
    totals.on += on.runs;
    totals.off += off.runs;
    totals.allMet += on.seen.filter(({ allMet }) => allMet).length;
  }
  expect(totals.on).toBeLessThan(totals.off);
  expect(totals.allMet).toBeGreaterThan(0);
});
