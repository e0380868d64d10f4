import type { Stats } from 'node:fs';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { openProject } from '../../support/project.ts';
import { SAMPLE } from '../../support/scratch.ts';

const disk = vi.hoisted(() => ({
  frozenStats: new Map<string, Stats>(),
  isFull: (_path: string): boolean => false,
}));

vi.mock('node:fs', async (importOriginal) => {
  const fs = await importOriginal<typeof import('node:fs')>();
  const changed = {
    lstatSync: (path: string, options: object) =>
      disk.frozenStats.get(String(path).replace(/\/$/, '')) ?? fs.lstatSync(path, options),
    renameSync(from: string, to: string) {
      if (disk.isFull(to)) throw Object.assign(new Error('ENOSPC: no space left on device'), { code: 'ENOSPC' });
      fs.renameSync(from, to);
    },
  };
  return { ...fs, ...changed, default: { ...fs, ...changed } };
});
const { lstatSync } = await vi.importActual<typeof import('node:fs')>('node:fs');

beforeEach(() => {
  disk.frozenStats.clear();
  disk.isFull = () => false;
});

/** A worker whose edit has passed the check in a run ahead. `prepare` comes before that run. */
async function passedAhead(files: Record<string, string>, prepare: (root: string) => void = () => {}) {
  const project = await openProject({ files });
  await project.set();
  const agent = await project.worker();
  await agent.edit({ 'app.txt': 'fixed\n' });
  prepare(project.root);
  await project.pass(1_000);
  expect((await project.goal()).criteria[0].status).toBe('met');
  return { project, agent };
}

describe('on a file system with coarse times, a pass is outdated by', () => {
  /** Gives every write to the path one timestamp, from a tick that is not over before the test is. */
  function freezeTimes(path: string) {
    const tick = Date.now() + 60_000;
    disk.frozenStats.set(path, Object.assign(lstatSync(path), { ctimeMs: tick, mtimeMs: tick }));
  }

  test('a second write of the same size within one timestamp', async () => {
    const { project, agent } = await passedAhead(SAMPLE, (root) => freezeTimes(`${root}/app.txt`));
    project.write({ 'app.txt': 'wrong\n' });
    expect((await agent.stop()).hold).toContain('app.txt says wrong');
  });

  test('a file that appears within the timestamp of its folder', async () => {
    const check = '#!/bin/sh\ngrep -q fixed app.txt && ! grep -r wrong src\n';
    const files = { ...SAMPLE, 'check.sh': check, 'src/old.txt': '' };
    const { project, agent } = await passedAhead(files, (root) => freezeTimes(`${root}/src`));
    project.write({ 'src/new.txt': 'wrong\n' });
    expect((await agent.stop()).hold).toContain('src/new.txt');
  });
});

describe('a failure that cannot be saved', () => {
  async function stoppedOnFullDisk() {
    const { project, agent } = await passedAhead(SAMPLE);
    await agent.edit({ 'app.txt': 'wrong\n' });
    const runs = project.runs() + 1;
    // Only until a further run, so that a Stop that tries again fails the test and does not hang it.
    disk.isFull = (path) => path === project.paths.approved && project.runs() === runs;
    const stop = await agent.stop();
    disk.isFull = () => false;
    return { project, agent, stop, runs };
  }

  test('ends the Stop visibly, and the check is not run again and again', async () => {
    const { project, stop, runs } = await stoppedOnFullDisk();
    expect(project.runs()).toBe(runs);
    expect(JSON.stringify(stop.output)).toContain('no space left');
  });

  test('does not make the saved pass count for the new tree', async () => {
    const { project, agent } = await stoppedOnFullDisk();
    expect((await project.goal()).status).toBe('active');
    expect((await agent.stop()).hold).toContain('app.txt says wrong');
  });
});
