import { EventEmitter } from 'node:events';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Health } from '../../../daemon/telemetry/health.ts';
import { freeBytes } from '../../../daemon/telemetry/resources.ts';
import { fakeClock } from '../../support/fake-clock.ts';
import { httpListener } from '../../support/listener.ts';
import { openProject } from '../../support/project.ts';
import { http } from '../../support/socket.ts';

vi.mock('../../../daemon/telemetry/resources.ts', { spy: true });

const [MINUTE, MB] = [60_000, 2 ** 20];
/** Less than the time that a webhook has to answer. */
const STEP_MS = 5_000;

async function watchedProject() {
  const { url, requests } = await httpListener();
  const project = await openProject({ userConfig: { notify: { webhook: { url, format: 'json' } } } });
  await project.set();
  const firing = () => project.health().alerts.map(({ name }) => name);
  const report = (times: number, request: object) => {
    for (let time = 0; time < times; time++) {
      project.countRequest({ method: 'goal.note', ms: 1, waits: false, ...request });
    }
  };
  /** Closes the daemon, which waits for its notices. */
  async function expectOneAlert(words: RegExp) {
    expect(firing()).toEqual([]);
    await project.stopDaemon();
    expect(requests.map(({ body }) => JSON.parse(body.toString()))).toMatchObject([
      { kind: 'alert', reason: expect.stringMatching(words) },
    ]);
    expect(project.logs().flatMap(({ alert, msg }) => (alert ? msg : []))).toEqual(['alert', 'alert cleared']);
  }
  // Otherwise the fake clock would time a notice out while it is on its way, and it would be sent again.
  const { advance } = project.clock;
  project.clock.advance = async (ms) => {
    for (let left = ms; left > 0; left -= STEP_MS) {
      await project.noticesIdle();
      await advance(Math.min(left, STEP_MS));
    }
  };
  return { project, firing, report, expectOneAlert };
}

describe('an alert fires once and clears', () => {
  test("on a spike of goald's own errors, and not on bad input or refusals", async () => {
    const { project, firing, report, expectOneAlert } = await watchedProject();
    for (let time = 0; time < 6; time++) {
      await Promise.all([project.rpc('goal.note'), project.rpc('goal.pause', { caller: { via: 'tool' } })]);
    }
    report(4, { error: 'internal' });
    await project.clock.advance(6 * MINUTE);
    report(4, { error: 'not_saved' });
    expect(firing()).toEqual([]);
    report(20, { error: 'not_saved' });
    expect(firing()).toEqual(['errors']);
    expect(project.health().errors).toEqual({ bad_input: 6, refused: 6, internal: 4, not_saved: 24 });
    await project.clock.advance(6 * MINUTE);
    await expectOneAlert(/failed 5 requests/);
  });

  test('on slow replies, and not on those that wait for a check', async () => {
    const { project, firing, report, expectOneAlert } = await watchedProject();
    report(10, { ms: 90_000, waits: true });
    expect(firing()).toEqual([]);
    report(10, { ms: 1_500 });
    expect(firing()).toEqual(['slow']);
    await project.clock.advance(6 * MINUTE);
    await expectOneAlert(/over a second/);
  });

  test('on low disk, though the level hovers at the limit', async () => {
    const { project, firing, expectOneAlert } = await watchedProject();
    onTestFinished(() => void vi.mocked(freeBytes).mockReset());
    for (const free of [90, 110, 90, 500]) {
      vi.mocked(freeBytes).mockReturnValue(free * MB);
      await project.clock.advance(MINUTE);
      expect(firing()).toEqual(free < 500 ? ['disk'] : []);
    }
    await expectOneAlert(/Only 90 MB is free/);
  });

  test('on high memory', async () => {
    const { project, firing, expectOneAlert } = await watchedProject();
    const rss = vi.spyOn(process.memoryUsage, 'rss');
    onTestFinished(() => rss.mockRestore());
    for (const used of [1100, 1000, 1100, 100]) {
      rss.mockReturnValue(used * MB);
      await project.clock.advance(MINUTE);
      expect(firing()).toEqual(used > 100 ? ['memory'] : []);
    }
    await expectOneAlert(/1100 MB of memory/);
  });

  test('on a criterion that keeps flipping', async () => {
    const { project, firing, expectOneAlert } = await watchedProject();
    await project.ctl('criterion', 'add', 'It looks right');
    for (let flips = 1; flips <= 4; flips++) {
      for (const state of ['fixed', 'broken']) {
        project.write({ 'app.txt': state });
        await project.rpc('goal.evaluate');
      }
      expect(firing()).toHaveLength(flips < 3 ? 0 : 1);
    }
    expect((await http(project, '/metrics')).text).toMatch(/^goald_alerts\{kind="flipping",.*\} 1$/m);
    await project.ctl('abandon', '--yes');
    await project.clock.advance(2_000);
    await expectOneAlert(/c1 .* broke 3 times/);
  });
});

test('health keeps one sample a minute, for twelve hours', async () => {
  const [bus, clock] = [new EventEmitter<any>(), fakeClock()];
  const health = new Health({ bus, clock });
  const passMinute = () => clock.advance(MINUTE).then(() => bus.emit('tick'));
  for (let ms = 1; ms <= 100; ms++) bus.emit('request', { ms });
  bus.emit('request', { ms: 5_000, waits: true, error: 'refused' });
  await passMinute();
  expect(health.snapshot()).toMatchObject({
    uptime_ms: MINUTE,
    samples: [
      { requests: 101, errors: 1, p50_ms: 50, p95_ms: 95 },
      { requests: 0, p50_ms: null },
    ],
  });
  for (let minute = 0; minute < 800; minute++) await passMinute();
  expect(health.snapshot().samples).toHaveLength(721);
});

test("the first scrape counts from the daemon's start", async () => {
  const project = await openProject();
  await project.set();
  const agent = await project.worker();
  await agent.stop();
  await project.rpc('goal.note');
  await agent.edit({ 'app.txt': 'fixed' });
  await agent.stop();
  await http(project, '/metrics');
  const { text } = await http(project, '/metrics');
  const label = `project="${project.root}"`;
  const series = text.split('\n').filter((line) => /^\w/.test(line));
  expect(series.filter((line) => !line.startsWith('goald_') || !line.includes(label))).toEqual([]);
  const lines = series.map((line) => line.replace(`{${label}}`, '').replace(`,${label}`, ''));
  for (const line of [
    'goald_requests_total{method="goal.set"} 1',
    'goald_request_duration_seconds_bucket{method="goal.set",le="600"} 1',
    'goald_request_duration_seconds_bucket{method="goal.set",le="+Inf"} 1',
    'goald_request_errors_total{method="goal.note",kind="bad_input"} 1',
    'goald_check_duration_seconds_count{result="met"} 1',
    'goald_holds_total 1',
    'goald_stop_evidence_total{reused="true"} 1',
    'goald_stop_evidence_total{reused="false"} 1',
    'goald_goals_ended_total{how="proven"} 1',
    'goald_goals{status="achieved"} 1',
    'goald_sessions 1',
  ])
    expect(lines).toContain(line);
  expect(lines).toContainEqual(expect.stringMatching(/^goald_disk_free_bytes [1-9]/));
});
