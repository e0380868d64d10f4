import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { runCli } from '../../client/commands/run.ts';
import { APPROVAL_WARNING } from '../../shared/goal/describe.ts';
import { openProject } from '../support/project.ts';
import { SAMPLE, scratchProject, writeFiles } from '../support/scratch.ts';
import { button, card, openDashboard, openTab, photograph, see } from './chromium.ts';

const HTML = '<img src=x onerror=alert(1)></h1><script>alert(2)</script><b id="bold">&amp;</b>';

const focused = (page: Page) => page.evaluate(() => document.activeElement?.textContent);

async function tabTo(page: Page, text: string) {
  for (let presses = 0; presses < 40; presses++) {
    await page.keyboard.press('Tab');
    if ((await focused(page))?.startsWith(text)) return;
  }
  throw new Error(`The keyboard never reaches "${text}"`);
}

test('HTML in a statement, a criterion, output, a note, a claim, a diff or a draft stays text', async () => {
  const project = await openProject({ files: { ...SAMPLE, 'app.txt': HTML } });
  await project.set(HTML, '--check', './check.sh', '--manual', HTML, '--constraint', HTML);
  await project.ctl('task', 'add', `${HTML}${'unbroken'.repeat(30)}`);
  await project.ctl('claim', 'c2', HTML);
  project.write({ 'check.sh': `${SAMPLE['check.sh']}echo '${HTML}'\n` });
  await project.ctl('review');
  await project.ctl('block', HTML);
  await project.rpc('goal.propose', {
    statement: HTML,
    criteria: [{ description: HTML, verify_command: `echo '${HTML}' | cat` }],
  });
  const page = await openDashboard(project, { viewport: { width: 360, height: 740 } });

  expect(await page.getByRole('heading', { level: 1 }).textContent()).toBe(HTML);
  await button(page, 'Show the whole output').click();
  await button(page, 'Show the receipt so far').click();
  for (const name of [
    'Whole output',
    'Criteria',
    'Receipt',
    'Tasks',
    'Timeline',
    'Diff',
    'Changes',
    'For your review',
    'A draft awaits your approval',
  ]) {
    await see(card(page, name), HTML);
  }
  expect(await page.locator('main img, main script, #bold').count()).toBe(0);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  await page.getByRole('link', { name: 'Past goals' }).click();
  await see(card(page, 'Every goal of this project'), HTML);
  expect(await page.locator('main img, main script, #bold').count()).toBe(0);
});

test('without the token a browser gets only the way to a link', async () => {
  const project = await openProject();
  await project.set();
  const page = await openDashboard(project);
  await see(page, 'Fix the app');
  expect(await page.context().cookies()).toEqual([]);
  expect((await page.goto(new URL(page.url()).origin))?.status()).toBe(403);
  expect((await page.textContent('body'))?.trim()).toBe(
    'This link has no token, or an old one. Run `goalctl dashboard` in your project for a new link.',
  );
});

test('the private file that goalctl gives a browser leads to the page', async () => {
  const project = await openProject({ env: { DISPLAY: ':0' } });
  await project.set();
  writeFiles(project.home, { 'bin/xdg-open': '#!/bin/sh\n', 'bin/open': '#!/bin/sh\n' });
  const silent = { out() {}, err() {}, readStdin: () => new Uint8Array() };
  await runCli(['dashboard'], { ...silent, cwd: project.root, env: project.env, isTerminal: true, hasColour: false });
  const page = await openTab(`file://${project.paths.runtime}/dashboard.html`);
  expect(await page.getByRole('heading', { level: 1 }).textContent()).toBe('Fix the app');
});

test('the keyboard alone pauses, resumes and abandons, and Escape abandons nothing', async () => {
  const project = await openProject();
  await project.set();
  const page = await openDashboard(project);
  await see(page, 'No session works on this goal');
  await tabTo(page, 'Pause');
  await page.keyboard.press('Enter');
  await expect.poll(() => focused(page)).toBe('Resume');
  expect((await project.goal()).status).toBe('paused');
  await page.locator(':focus:not([aria-disabled=true])').waitFor();
  await page.keyboard.press('Space');
  await expect.poll(() => focused(page)).toBe('Pause');

  await tabTo(page, 'Abandon…');
  await page.keyboard.press('Enter');
  await page.keyboard.press('Escape');
  expect(await focused(page)).toBe('Abandon…');
  expect((await project.goal()).status).toBe('active');
  await page.keyboard.press('Enter');
  await page.keyboard.type('Out of scope');
  await photograph(page, 'abandon', false);
  await tabTo(page, 'Abandon');
  await page.keyboard.press('Enter');
  await see(page, 'Abandoned by tester (dashboard)');
  expect((await project.goal()).ending.reason).toBe('Out of scope');
});

test('news takes neither the focus nor what was typed, and leaves open what was opened and shut what was shut', async () => {
  const project = await openProject();
  await project.set('Fix the app', '--check', './check.sh', '--manual', 'Docs');
  await project.ctl('claim', 'c2', 'Wrote them');
  const page = await openDashboard(project);
  const rows = card(page, 'Criteria').locator('details');
  await rows.nth(0).locator('summary').click();
  await rows.nth(1).locator('summary').click();
  await button(page, 'Reject…').click();
  await page.keyboard.type('The API page');

  project.write({ 'app.txt': 'still broken' });
  await project.ctl('check');
  await project.ctl('block', 'Something new');
  await project.rpc('goal.propose', { statement: 'A draft' });
  await see(page, 'A draft awaits your approval');
  await page.keyboard.type(' is missing');
  expect(await rows.evaluateAll((all) => all.map((row) => row.hasAttribute('open')))).toEqual([false, true]);
  await button(page, 'Reject').click();
  await card(page, 'For your review').waitFor({ state: 'detached' });
  expect((await project.goal()).rejection).toBe('c2: The API page is missing');
});

test('a draft shows what would run, and is approved only after each consent and a second look at a change', async () => {
  const project = await openProject();
  const page = await openDashboard(project);
  await see(page, 'This project has no goal');
  await photograph(page, 'empty', false);
  await project.set();
  const propose = (verify_command: string) =>
    project.rpc('goal.propose', {
      statement: 'Drop the old API',
      criteria: [{ description: 'Nothing calls it', verify_command }],
    });
  await propose('cat app.txt | grep new');
  const draft = card(page, 'A draft awaits your approval');
  const approve = button(draft, 'Approve');
  await see(draft, 'runs: cat app.txt | grep new');
  await see(draft, APPROVAL_WARNING);
  for (const consent of ['not on the allow list', 'Replace the live goal “Fix the app”']) {
    expect(await approve.isDisabled()).toBe(true);
    await draft.getByRole('checkbox', { name: consent }).check();
  }
  expect(await approve.isDisabled()).toBe(false);

  await propose('cat app.txt | grep newer');
  await see(draft, 'This changed while the page was open');
  await photograph(page, 'draft');
  expect(await draft.getByRole('checkbox', { checked: true }).count()).toBe(0);
  for (const box of await draft.getByRole('checkbox').all()) await box.check();
  expect(await approve.isDisabled()).toBe(true);
  await button(draft, 'I have read it again').click();
  await approve.click();
  await page.getByRole('heading', { level: 1, name: 'Drop the old API' }).waitFor();
  expect((await project.goal()).criteria[0].verify_command).toBe('cat app.txt | grep newer');

  await page.getByRole('link', { name: 'Past goals' }).click();
  await page.getByRole('link', { name: 'Fix the app' }).click();
  await see(card(page, 'Goal'), 'Replaced');
  await see(card(page, 'Last output'), 'FAIL: app.txt says broken');
  expect(await card(page, 'Goal').getByRole('button').count()).toBe(0);
});

test("a session's own goal calls from the project's page and is unblocked on its own, and alerts show", async () => {
  const project = await openProject();
  await project.set();
  await project.set('Tidy the docs', '--check', './check.sh', '--session', 'side');
  await project.ctl('block', 'Which style guide?', '--session', 'side');
  project.raiseAlert('disk', 'The disk is nearly full.');
  const page = await openDashboard(project);
  await see(page, 'The disk is nearly full.');
  await button(page, 'Silence').click();
  await see(page, 'Another goal is blocked and needs you');
  await card(page, 'Other goals').getByRole('link', { name: 'Tidy the docs' }).click();
  await see(card(page, 'Goal'), 'Which style guide?');
  await button(page, 'Unblock').click();
  await project.until(({ session_goals }) => session_goals[0].status === 'active');
});

test('the built programs serve the page, which says so when its daemon is frozen or gone, and comes back', async () => {
  const project = scratchProject();
  await project.run('goalctl', ['set', 'Fix the app', '--check', './check.sh']);
  const page = await openTab((await project.run('goalctl', ['dashboard', '--json'])).json.url);
  await see(page, 'Fix the app');
  const { pid } = (await project.run('goalctl', ['daemon', 'status', '--json'])).json;
  const lost = page.getByText('The page has lost the daemon');

  process.kill(pid, 'SIGSTOP');
  await lost.waitFor({ timeout: 60_000 });
  process.kill(pid, 'SIGCONT');
  await lost.waitFor({ state: 'detached' });

  await project.run('goalctl', ['daemon', 'stop']);
  await lost.waitFor();
  expect(await button(page, 'Pause').isDisabled()).toBe(true);
  expect(await page.getByRole('heading', { level: 1 }).textContent()).toBe('Fix the app');
  await photograph(page, 'lost', false);

  const sent: string[] = [];
  page.on('request', (request) => sent.push(`${request.url()} ${request.headers().referer}`));
  await expect.poll(() => sent.length).toBeGreaterThan(0);
  expect(sent.join()).not.toContain(new URL(page.url()).pathname);
  await project.run('goalctl', ['pause']);
  await button(page, 'Resume').click();
  await button(page, 'Pause').waitFor();

  await project.run('goalctl', ['dashboard', '--renew']);
  await see(page, 'This link no longer works');
});
