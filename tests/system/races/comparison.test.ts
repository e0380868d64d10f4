import { beforeEach, describe, expect, test, vi } from 'vitest';
import { findAll } from '../../../daemon/integrity/baseline.ts';
import { GATE, GATE_FILES, openGate } from '../../support/gate.ts';
import { openProject } from '../../support/project.ts';
import { eventually, SAMPLE } from '../../support/scratch.ts';

vi.mock('../../../daemon/integrity/baseline.ts', { spy: true });
const real = await vi.importActual<{ findAll: typeof findAll }>('../../../daemon/integrity/baseline.ts');

beforeEach(() => void vi.mocked(findAll).mockReset());

describe('a test that is skipped while the baseline is being compared', () => {
  const TEST = "test('adds', () => {\n  expect(1 + 1).toBe(2);\n});\n";

  /** The test file is no input of the check, so the pass stays current and only a new comparison can object. */
  async function skippedDuringComparison() {
    const project = await openProject({ files: { ...SAMPLE, 'app.test.js': TEST } });
    await project.set('Something else', '--check', 'false', '--session', 'side');
    await project.rpc('goal.set', {
      statement: 'x',
      criteria: [{ description: 'x', verify_command: './check.sh', inputs: ['app.txt'] }],
    });
    await project.until(({ evaluating }) => !evaluating);
    vi.mocked(findAll).mockImplementationOnce(async (...args) => {
      const outdated = await real.findAll(...args);
      project.write({ 'app.test.js': TEST.replace('test(', 'test.skip(') });
      // Asking about another goal makes the daemon read the tree without waiting for this comparison.
      await project.ctl('status', '--session', 'side');
      return outdated;
    });
    return project;
  }

  test('holds the Stop', async () => {
    const project = await skippedDuringComparison();
    const agent = await project.worker();
    await agent.edit({ 'app.txt': 'fixed' });
    expect((await agent.stop()).hold).toContain('app.test.js');
    expect((await project.goal()).status).toBe('active');
  });

  test('keeps `check` from ending the goal', async () => {
    const project = await skippedDuringComparison();
    project.write({ 'app.txt': 'fixed' });
    await project.ctl('check');
    expect(project.read('app.test.js')).toContain('test.skip');
    expect((await project.goal()).status).not.toBe('achieved');
  });
});

describe('an achieving Stop compares the baseline once', () => {
  async function fixed() {
    const project = await openProject({ config: { runAhead: true }, files: { ...GATE_FILES, 'app.txt': 'broken' } });
    const gate = await openGate(project);
    await project.rpc('goal.set', { statement: 'x', criteria: [{ description: 'gate', verify_command: GATE }] });
    (await gate.started()).finish(1);
    await project.until(({ evaluating }) => !evaluating);
    const agent = await project.worker();
    await agent.edit({ 'app.txt': 'fixed' });

    async function expectOneComparison(stop: ReturnType<typeof agent.stop>) {
      expect((await stop).notice).toContain('Goal achieved');
      await project.until(({ evaluating }) => !evaluating);
      await project.pass(1_000);
      expect(gate.runs).toBe(2);
      expect(findAll).toHaveBeenCalledTimes(1);
    }
    return { project, gate, agent, expectOneComparison };
  }

  test('when it has to run the checks', async () => {
    const { gate, agent, expectOneComparison } = await fixed();
    const stop = agent.stop();
    (await gate.started()).finish(0);
    await expectOneComparison(stop);
  });

  test('when it joins a round that runs ahead', async () => {
    const { project, gate, agent, expectOneComparison } = await fixed();
    await project.clock.advance(1_000);
    const run = await gate.started();
    const stop = agent.stop();
    await eventually(() => project.stopsWaiting(agent.id) > 0);
    run.finish(0);
    await expectOneComparison(stop);
  });
});
