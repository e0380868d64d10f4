import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openProject } from '../support/project.ts';
import { button, card, openDashboard, see } from './chromium.ts';

// Several tabs, and the way from one page to another.

test('eight tabs all stay live, also once the first is closed, and a press takes effect at once', async () => {
  const project = await openProject();
  await project.set();
  const first = await openDashboard(project);
  await see(first, 'Fix the app');
  const tabs = [];
  while (tabs.length < 7) {
    tabs.push(await first.context().newPage());
    await tabs.at(-1).goto(first.url());
  }
  await button(tabs[6], 'Pause').click();
  for (const tab of [first, ...tabs]) await button(tab, 'Resume').waitFor();
  await first.close();
  await project.ctl('resume');
  for (const tab of tabs) await button(tab, 'Pause').waitFor();
});

test('Back returns to the same rows and place, a past goal has its receipt, and a refusal stays on its page', async () => {
  const project = await openProject();
  await project.set();
  await project.ctl('clear', '--yes');
  const last = project.history().at(-1);
  const earlier = Array.from({ length: 70 }, (_, index) => {
    const goal = { ...last.goal, id: `goal-${index}`, statement: `Goal number ${index}.` };
    return `${JSON.stringify({ ...last, seq: last.seq + 1 + index, goal_id: goal.id, goal })}\n`;
  });
  appendFileSync(project.paths.history, earlier.join(''));
  const page = await openDashboard(project);
  await page.getByRole('link', { name: 'Past goals' }).click();
  await button(page, 'Show earlier').click();
  const link = page.getByRole('link', { name: 'Goal number 8.' });
  await link.scrollIntoViewIfNeeded();
  const scroll = () => page.evaluate(() => Math.round(scrollY));
  const place = await scroll();
  expect(place).toBeGreaterThan(2_000);
  await link.click();
  await see(card(page, 'Receipt'), 'Not proven: the goal was cleared before it ended');
  expect(await scroll()).toBe(0);
  await page.goBack();
  await link.waitFor();
  await expect.poll(scroll).toBe(place);

  await page.getByRole('link', { name: 'Goal', exact: true }).click();
  await project.set();
  await see(page, 'Fix the app');
  await page.route('**/press', (route) => route.fulfill({ status: 409, json: { message: 'Not now.' } }));
  await button(page, 'Pause').click();
  await see(page, 'Not now.');
  await page.getByRole('link', { name: 'Health' }).click();
  await card(page, 'Errors by kind').waitFor();
  expect(await page.getByText('Not now.').count()).toBe(0);
});

test("a draft calls from every page, and approving it leads from the old goal's page to the new goal", async () => {
  const project = await openProject();
  await project.set();
  await project.ctl('pause');
  const criteria = [{ description: 'It passes', verify_command: './check.sh' }];
  await project.rpc('goal.propose', { statement: 'Drop the old API', criteria });
  const page = await openDashboard(project);
  await page.getByRole('link', { name: 'Past goals' }).click();
  await see(page, /A draft awaits your approval: .*Drop the old API/);
  await card(page, 'Every goal of this project').getByRole('link', { name: 'Fix the app' }).click();
  await page.getByRole('checkbox', { name: 'Replace the live goal' }).check();
  await button(page, 'Approve').click();
  await page.getByRole('heading', { level: 1, name: 'Drop the old API' }).waitFor();
});
