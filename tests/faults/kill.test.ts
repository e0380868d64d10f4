import { readdirSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { type BuiltProject, builtProject } from '../support/built.ts';
import { GATE, GATE_FILES, openGate } from '../support/gate.ts';
import { eventually, isAlive } from '../support/scratch.ts';
import { notesIn, random, readJson, SEED, spawnDaemon } from './rig.ts';

const KILLS = Number(process.env.FAULT_KILLS || 500);
const WRITERS = 5;

/** Writes until the daemon is gone, and gives the notes that it acknowledged. One writer changes the terms too. */
async function write(project: BuiltProject, name: string, changesStatus: boolean): Promise<string[]> {
  const acknowledged: string[] = [];
  for (let count = 0; count < 100; count++) {
    const text = `${name}.${count}`;
    const response = await project.rpc('goal.note', { text }).catch(() => undefined);
    if (!response) break;
    expect(response).toMatchObject({ result: true });
    acknowledged.push(text);
    if (changesStatus) await project.rpc(count % 2 ? 'goal.resume' : 'goal.pause').catch(() => {});
  }
  return acknowledged;
}

async function killRepeatedly(lane: string, kills: number): Promise<void> {
  const project = builtProject({ env: { GOALD_NO_DAEMON: '1' } });
  let daemon = spawnDaemon(project);
  await daemon.serving();
  await project.set('Write the manual');
  const everything: string[] = [];
  for (let round = 0; round < kills; round++) {
    const name = `${lane}${round}`;
    const writers = Array.from({ length: WRITERS }, (_, each) => write(project, `${name}.${each}`, each === 0));
    // The first write loads code, for however long the machine takes.
    const first = await project.rpc('goal.note', { text: name });
    await delay(random(name) * 60);
    daemon.child.kill('SIGKILL');
    await daemon.ended;
    expect(first).toMatchObject({ result: true });
    const acknowledged = [name, ...(await Promise.all(writers)).flat()];
    everything.push(...acknowledged);
    const lacking = (goal: any) => acknowledged.filter((text) => !notesIn(goal.progress).includes(text));
    expect(project.context().state.goal.statement, name).toBe('Write the manual');
    expect(lacking(readJson(project.paths.approved).state.goals[0]), name).toEqual([]);

    if (round % 10 === 0) {
      // Now and then the next daemon dies too, while it is elected or mends the files.
      daemon = spawnDaemon(project);
      await delay(random(`${name} again`) * 300);
      daemon.child.kill('SIGKILL');
      await daemon.ended;
    }
    daemon = spawnDaemon(project);
    await daemon.serving();
    const { goal, draft, problems } = (await project.rpc('goal.status')).result;
    expect({ lost: lacking(goal), draft, problems }, name).toEqual({ lost: [], draft: null, problems: [] });
    expect(project.context().state.goal, name).toEqual(goal);
  }

  const history = project.history();
  const recorded = new Set(notesIn(history));
  expect(everything.length).toBeGreaterThan(kills);
  expect(everything.filter((text) => !recorded.has(text))).toEqual([]);
  expect(notesIn(history)).toHaveLength(recorded.size);
  expect(history.filter(({ seq, action }, index) => seq !== index + 1 || action === 'warning')).toEqual([]);
  expect(readdirSync(project.paths.folder).filter((file) => file.includes('corrupt'))).toEqual([]);
}

test(`kill -9 at ${KILLS} moments of seed "${SEED}" loses no acknowledged write`, { timeout: 1_500_000 }, async () => {
  await Promise.all(['a', 'b'].map((lane) => killRepeatedly(lane, KILLS / 2)));
});

test('a daemon killed while a check runs leaves no orphan, and its successor runs the check again', async () => {
  const files = { ...GATE_FILES, 'check.sh': `#!/bin/sh\nsleep 600 &\necho $! >> "$HOME/children"\n${GATE}\n` };
  const project = builtProject({ files });
  const gate = await openGate(project);
  await project.ctl('daemon', 'start');
  await project.rpc('goal.set', {
    statement: 'Fix',
    criteria: [{ description: 'Passes', verify_command: './check.sh' }],
  });
  const { pid } = await gate.started();
  const child = Number(project.read('../home/children'));
  await project.kill();
  await eventually(() => !isAlive(pid) && !isAlive(child));

  await project.ctl('daemon', 'start');
  (await gate.started()).finish(1);
  expect((await project.until(({ goal }) => goal.start === 'red')).goal.status).toBe('active');
});

test('a Stop that waits on a killed daemon is answered by the next', async () => {
  const project = builtProject({ files: GATE_FILES });
  const gate = await openGate(project);
  const set = project.set('Fix', '--check', GATE);
  (await gate.started()).finish(1);
  await set;
  await project.startWork();
  project.write({ 'app.txt': 'changed' });
  const stop = project.stop();
  await gate.started();
  await project.kill();
  (await gate.started()).finish(0);
  expect((await stop).notice).toContain('Goal achieved');
});
