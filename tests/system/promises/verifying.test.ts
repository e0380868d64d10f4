import { expect, test } from 'vitest';
import { openProject } from '../../support/project.ts';

test('while a slow stage runs, the hold and status say what goald is verifying', async () => {
  const project = await openProject();
  project.write({ 'slow.sh': '#!/bin/sh\nwhile [ ! -e "$HOME/go" ]; do sleep 0.05; done\n' });
  await project.set('Fix the app', '--check', './check.sh', '--final', './slow.sh');
  const agent = await project.worker();
  await agent.edit({ 'app.txt': 'fixed' });
  const stop = agent.stop();
  const { verifying } = await project.until((status) => status.verifying?.includes('final'));
  expect((await project.ctl('status')).out).toContain(`Verifying: ${verifying}…`);
  await project.clock.advance((await project.goal()).limits.stop_wait_ms);
  const { hold } = await stop;
  expect(hold).toContain('Remaining: [./slow.sh]');
  expect(hold).toContain(`goald is still verifying: ${verifying}.`);

  project.write({ '../home/go': '' });
  await agent.stop();
  expect(await project.status()).toMatchObject({ verifying: null, goal: { status: 'achieved' } });
});
