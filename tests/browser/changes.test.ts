import type { Locator } from 'playwright-core';
import { expect, test } from 'vitest';
import { openProject, type Project } from '../support/project.ts';
import { eventually, SAMPLE } from '../support/scratch.ts';
import { button, card, openDashboard, photograph, see } from './chromium.ts';

// The page while the goal and its files change under it.

/** The daemon looks at the files at each tick of its clock. */
const tickUntil = (project: Project, locator: Locator) =>
  eventually(() => project.pass(2_000).then(() => locator.first().isVisible()));

const TEST = "import { test } from 'node:test';\ntest('adds', () => {\n  if (1 + 1 !== 2) throw new Error();\n});\n";

test("a person's edits outdate the results and run the checks, and a criterion that begins to fail opens", async () => {
  const project = await openProject({ files: { ...SAMPLE, 'b.txt': 'whole' } });
  await project.set('Fix the app', '--check', './check.sh', '--check', 'grep whole b.txt', '--manual', 'Docs');
  const page = await openDashboard(project);
  const [app, other] = [0, 1].map((index) => card(page, 'Criteria').locator('details').nth(index));
  await see(app, 'Not met');

  project.write({ 'app.txt': 'fixed' });
  await tickUntil(project, app.getByText('Met', { exact: true }));
  await see(card(page, 'Changes'), '+fixed');
  expect(await other.getAttribute('open')).toBeNull();
  project.write({ 'b.txt': 'torn' });
  await tickUntil(project, other.getByText('Regressed'));
  await other.getByText('took').waitFor();

  const runs = project.runs();
  await project.pass(10 * 60_000);
  await button(page, 'Pause').click();
  await button(page, 'Resume').waitFor();
  project.write({ 'b.txt': 'whole' });
  await tickUntil(project, other.getByText('Outdated'));
  await see(card(page, 'Goal'), '0 of 3');
  expect(project.runs()).toBe(runs);
  await button(page, 'Check now').click();
  await other.getByText('Met', { exact: true }).waitFor();
});

test('a review follows the files: a rejection, a skip that is restored, and a check that breaks', async () => {
  const project = await openProject({ files: { ...SAMPLE, 'add.test.js': TEST } });
  await project.set('Fix the app', '--check', './check.sh', '--manual', 'Docs');
  const agent = await project.worker();
  await agent.edit({ 'app.txt': 'fixed', 'add.test.js': TEST.replace("test('", "test.skip('") });
  await agent.ctl('claim', 'c2', 'Wrote them');
  await agent.stop();
  await agent.stop();
  const page = await openDashboard(project);
  const findings = page.getByRole('article', { name: 'Tests or checks were changed' });
  await see(page, 'The work is ready for your review');
  expect(await card(page, 'Goal').getByRole('button').allTextContents()).toEqual(['Abandon…']);

  await button(findings, 'Reject…').click();
  await page.keyboard.type('Keep that test');
  await button(findings, 'Reject').click();
  await see(card(page, 'Sent back to the agent'), 'Keep that test');
  await see(page, 'The agent needs a message');
  expect(await findings.count()).toBe(0);

  await agent.prompt();
  await agent.stop();
  await agent.stop();
  expect((await project.goal()).blocked_kind).toBe('review');
  await see(findings, 'test.skip');
  await agent.edit({ 'add.test.js': TEST });
  await agent.stop();
  await tickUntil(project, page.getByText('The work is ready for your sign-off'));
  await findings.waitFor({ state: 'detached' });

  project.write({ 'app.txt': 'broken again' });
  await tickUntil(project, page.getByText('A check fails now'));
  await see(card(page, 'For your review'), 'This changed while the page was open');
  expect(await button(page, 'Sign off').isDisabled()).toBe(true);
  await button(page, 'Unblock').waitFor();
});

test('a question calls from every page and is answered there, and the budgets then read as in status', async () => {
  const project = await openProject();
  await project.set();
  const agent = await project.worker();
  await agent.edit({ 'notes.txt': 'thinking' });
  await agent.stop();
  const page = await openDashboard(project, { viewport: { width: 360, height: 740 } });
  await see(card(page, 'What the agent is doing'), 'notes.txt');
  await agent.ctl('block', 'Round up or down?');
  await agent.stop();
  await button(page, 'Silence').click();
  await page.getByRole('link', { name: 'Health' }).click();
  await see(page, 'The agent needs your help: Fix the app');
  await expect.poll(() => page.title()).toBe('Needs you · Fix the app');

  await page.getByRole('link', { name: 'Fix the app' }).click();
  await see(card(page, 'Goal'), 'Round up or down?');
  await page.getByLabel('Your answer').fill('Down, <b>always</b>');
  await photograph(page, 'question-phone', false);
  await button(page, 'Answer').click();
  await see(card(page, 'Your answers and rejections'), 'Down, <b>always</b>');
  await see(page, 'The agent needs a message');
  await see(card(page, 'Goal'), '0 of 100 (1 in all)');
  expect((await project.ctl('status')).out).toContain('0/100 stops');
  expect((await project.goal()).feedback).toMatchObject([{ about: 'Round up or down?', by: 'tester (dashboard)' }]);

  await agent.prompt();
  await expect.poll(() => page.title()).toBe('Active · Fix the app');
  await project.set('Tidy the docs', '--check', './check.sh', '--session', 'side');
  await project.ctl('block', 'Which style guide?', '--session', 'side');
  await expect.poll(() => page.title()).toBe('Needs you · Tidy the docs');
  await see(page, 'Which style guide?');
});
