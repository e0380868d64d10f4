import { expect, test } from 'vitest';
import { button, card, openDashboard, photograph, see } from './chromium.ts';
import { openShop } from './shop.ts';

const PHONE = { width: 360, height: 740 };

test('a night of work reads at a glance, live, in light and dark and on a phone, and is signed off there', async () => {
  const { project, workThroughTheNight, finishForReview } = await openShop();
  const page = await openDashboard(project);
  const chart = (name: string) => page.getByRole('figure', { name });
  await see(chart('Failing tests'), '14');

  await workThroughTheNight();
  await see(page, 'The agent is working and does not need you');
  await see(card(page, 'Goal'), '2h 49m of 8h');
  await see(chart('Failing tests'), '2 from 14');
  await see(chart('Coverage'), /^9\d(\.\d)?% from \d\d/);
  await see(chart('Tokens'), /^\d+K/);
  await see(card(page, 'Criteria'), 'refund(20, 50) is 0');
  await see(card(page, 'Tasks'), '2 of 4 done');
  await see(card(page, 'Sessions'), 'worker · on t3');
  await see(card(page, 'Timeline'), 'A shared rounding helper broke discounts and tax');
  await photograph(page, 'working');

  const readme = await openDashboard(project, { viewport: { width: 1200, height: 846 } });
  await card(readme, 'Criteria').getByText('The test suite passes').click();
  await readme.mouse.move(0, 0);
  await photograph(readme, 'dashboard', false);

  await finishForReview();
  await see(page, 'The work is ready for your review');
  await see(card(page, 'Diff'), "+test.skip('refund(20, 50) is 0'");
  await see(card(page, 'For your review'), 'needs a product decision');
  expect(await page.title()).toBe('Needs you · Move the checkout from floats to integer cents');
  await photograph(page, 'review');

  const paint = () =>
    page.evaluate(() => [
      getComputedStyle(document.body).backgroundColor,
      document.querySelector('canvas')?.toDataURL(),
    ]);
  const [lightPage, lightChart] = await paint();
  await page.emulateMedia({ colorScheme: 'dark' });
  await expect.poll(async () => (await paint())[1]).not.toBe(lightChart);
  expect((await paint())[0]).not.toBe(lightPage);
  await photograph(page, 'review-dark');

  await page.setViewportSize(PHONE);
  const fits = () => expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.width);
  await fits();
  await photograph(page, 'review-phone');

  await button(page.getByRole('article', { name: 'Tests or checks were changed' }), 'Sign off').click();
  await card(page, 'Diff').waitFor({ state: 'detached' });
  await button(page.getByRole('article', { name: 'The changelog' }), 'Sign off').click();
  await see(page, 'Done, with your sign-off');
  expect(await project.goal()).toMatchObject({ status: 'achieved', ending: { how: 'signed_off' } });
  await button(page, 'Silence').click();
  await project.until(({ alarm }) => !alarm);

  await page.getByRole('link', { name: 'Past goals' }).click();
  await see(page, '1 of 1 that ended were proven or signed off');
  await fits();
  await photograph(page, 'past-phone');

  // With no goal left, a whole minute without a request would end the daemon if a page were reconnecting just then.
  for (let step = 0; step < 12; step++) {
    await project.rpc('goal.note', step % 2 ? {} : { text: 'too late' });
    await project.status();
    await project.pass(30_000);
  }
  await page.getByRole('link', { name: 'Health' }).click();
  await see(card(page, 'Errors by kind'), 'Bad input');
  await see(chart('Reply time'), / ms/);
  await see(chart('Memory'), / MB/);
  await fits();
  await page.setViewportSize({ width: 1280, height: 800 });
  await photograph(page, 'health-dark');
});
