import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { scratchProject } from '../support/scratch.ts';
import { http } from '../support/socket.ts';

test('promtool accepts /metrics of the built daemon, both new and after a goal', async () => {
  const project = scratchProject();
  async function expectAccepted() {
    const { text } = await http(project, '/metrics');
    const { error, status, stdout, stderr } = spawnSync('promtool', ['check', 'metrics'], {
      input: text,
      encoding: 'utf8',
    });
    expect(error, 'promtool is missing. Run .ci/telemetry.').toBeUndefined();
    expect({ status, complaints: stdout + stderr }).toEqual({ status: 0, complaints: '' });
    return text;
  }
  await project.run('goalctl', ['daemon', 'start']);
  expect(await expectAccepted()).toMatch(/^goald_holds_total\{project=.*\} 0$/m);

  await project.run('goalctl', ['set', 'Fix the app', '--check', './check.sh']);
  await project.run('goalctl', ['check']);
  await http(project, '/rpc', JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'goal.note' }));
  project.write({ 'app.txt': 'fixed' });
  await project.run('goalctl', ['check']);
  const text = await expectAccepted();
  for (const series of ['goald_check_duration_seconds_bucket{', 'goald_request_errors_total{', '{how="proven",']) {
    expect(text).toContain(series);
  }
});
