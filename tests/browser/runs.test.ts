import { expect, test } from 'vitest';
import { AWAIT_GO, runsProject } from '../support/runs.ts';
import { button, card, openTab, photograph, see } from './chromium.ts';

const PHONE = { width: 360, height: 740 };

const FILES = {
  'package.json': '{"type": "module"}\n',
  'src/price.js': 'export const price = (cents) => cents / 100;\n',
  'test/price.test.js':
    "import assert from 'node:assert';\nimport { test } from 'node:test';\nimport { price } from '../src/price.js';\n\n" +
    "test('a price is in dollars', () => assert.equal(price(250), 2.5));\n",
};

const GOALCTL = `node ${process.env.GOALD_TEST_PROGRAMS}/goalctl.cjs`;

const ASKS = `[ $TURN = 1 ] && exec ${GOALCTL} block "Should half a cent round up or down?"
grep -q "Down, as the bank does" "$HOME/prompt-$GOALD_RUN-$TURN" && echo "round down" > refunds.txt`;

const BUILDS = `sed -i 's|cents / 100|Math.max(0, cents) / 100|' src/price.js
sed "s/a price is in dollars/a price is never negative/; s/250), 2.5/-1), 0/" test/price.test.js > test/negative.test.js
${GOALCTL} claim c2 "Negative amounts now cost nothing. Turn $TURN."`;

test('in the morning, a question is answered on the board, and a run is read, rejected, signed off and merged', async () => {
  const project = runsProject({ files: FILES, name: 'webshop', env: { USER: 'you' } });
  await project.start(ASKS, 'Refunds round like the bank', '--check', 'grep round refunds.txt', '--allow');
  await project.start(BUILDS, 'Prices are never negative', '--check', 'node --test');
  const slow = `echo "Reading the importer"; ${AWAIT_GO}`;
  await project.start(slow, 'The importer reads CSV', '--check', 'ls csv.js', '--allow', '--jobs', '2', '--detach');
  await project.ctl('silence');
  const page = await openTab((await project.ctl('dashboard', '--json')).json.url, {
    viewport: { width: 1200, height: 690 },
  });
  const row = (name: string) => page.getByRole('listitem', { name });
  const fits = () => expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.width);
  await see(card(page, 'Under way'), 'Reading the importer');
  expect(await page.getByRole('heading', { level: 2 }).allTextContents()).toEqual(['Needs you', 'Under way']);
  expect(await page.title()).toBe('Needs you · 2 runs');
  await see(row('Refunds'), 'Should half a cent round up or down?');
  await photograph(page, 'runs', false);

  await page.setViewportSize(PHONE);
  await fits();
  await photograph(page, 'runs-phone');
  await row('Refunds').getByLabel('Your answer').fill('Down, as the bank does');
  await button(row('Refunds'), 'Answer').click();
  await see(card(page, 'Ready to merge'), 'Refunds round like the bank');

  await row('Prices').getByRole('link', { name: 'Review the work' }).click();
  await see(card(page, 'src/price.js'), '+export const price = (cents) => Math.max(0, cents) / 100;');
  await see(card(page, 'New tests'), /a price is never negative.*fails without the change/);
  await fits();
  await photograph(page, 'run-phone');
  await page.setViewportSize({ width: 1200, height: 900 });
  await button(page, 'Reject…').click();
  await page.keyboard.type('Say so in the evidence');
  await button(page, 'Reject').click();
  await see(card(page, 'For your review'), 'Turn 2.');
  await see(card(page, 'Goal'), 'Ready for sign-off');
  await photograph(page, 'run-ready');
  expect(project.prompt(2, (await project.list())[1].id)).toContain('Say so in the evidence');

  await button(page, 'Sign off').click();
  await see(card(page, 'Receipt'), /c2, by you \(dashboard\)/);
  await see(card(page, 'Changes'), "to the run's commit");
  await photograph(page, 'run-signed-off');
  await button(page, 'Merge into main').click();
  await see(card(page, 'Goal'), 'Merged');
  expect(project.read('src/price.js')).toContain('Math.max');
  await see(card(page, 'src/price.js'), 'Math.max');
});
