import { expect, test } from 'vitest';
import { openProject } from '../support/project.ts';

const RATE_LIMIT = { error: 'rate_limit', last_assistant_message: 'Rate limit reached' };
const kinds = ({ alarms }: any) => alarms.map(({ kind, session }: any) => session ?? kind);

test("one session's stall neither overwrites nor clears another goal's alarm", async () => {
  const project = await openProject();
  await project.set();
  const worker = await project.worker();
  const other = project.session('other');
  await other.start();
  await other.slash('Write the notes --session --check false');
  await other.ctl('block', 'Which notes?');
  await worker.hook('StopFailure', RATE_LIMIT);
  await project.restart();
  const status = await project.status();
  expect(kinds(status)).toEqual(['blocked', 'worker']);
  expect(status.alarm).toMatchObject({ kind: 'blocked', reason: 'Which notes?' });
  expect((await project.ctl('status')).out).toContain('Alarm (blocked) for "Write the notes": Which notes?');

  await worker.shell('ls');
  await project.settle();
  expect(kinds(await project.status())).toEqual(['blocked']);
});

test('two workers of one goal have an alarm each, and whoever silences them is told of both', async () => {
  const project = await openProject();
  await project.set();
  const workers = [await project.worker('one'), await project.worker('two')];
  await project.ctl('start', '--session', 'two');
  for (const worker of workers) await worker.hook('StopFailure', RATE_LIMIT);
  expect(kinds(await project.status())).toEqual(['two', 'one']);
  expect((await project.ctl('silence')).out).toMatch(/claude two[\s\S]*claude one/);
  expect(await project.status()).toMatchObject({ alarm: null, alarms: [] });
});
