import { expect, test } from 'vitest';
import { openProject } from '../support/project.ts';
import { button, card, openDashboard, photograph, see } from './chromium.ts';

const LONG_OUTPUT =
  '#!/bin/sh\nseq -f %0120g 500\necho "FAIL:   the total is off by one"\nseq -f %0120g 2000\nexit 1\n';

/** Keeps where a chart last drew each time label. It runs in the page. */
function recordTimeLabels() {
  const { fillText, clearRect } = CanvasRenderingContext2D.prototype;
  Object.assign(CanvasRenderingContext2D.prototype, {
    clearRect(...args) {
      this.canvas.labels = [];
      clearRect.apply(this, args);
    },
    fillText(text, x, y) {
      const half = this.measureText(text).width / 2;
      if (text.includes(':')) this.canvas.labels.push([x - half, x + half]);
      fillText.call(this, text, x, y);
    },
  });
}

test('at phone width a long name, a small number, the time labels and a long output all read', async () => {
  const files = { 'long.sh': LONG_OUTPUT, 'loss.txt': 'loss 0.0003\n' };
  const project = await openProject({ name: 'a-project-with-a-name-that-goes-on-and-on-and-on-and-on', files });
  await project.set('Train the model', '--check', './long.sh');
  await project.ctl('criterion', 'add', 'Loss < 0.0001', '--check', 'cat loss.txt', '--match', 'loss ([\\d.]+)');
  await project.ctl('check');
  await project.pass(60_000);
  const page = await openDashboard(project, { viewport: { width: 360, height: 740 }, locale: 'en-US' });
  await page.addInitScript(recordTimeLabels);
  await page.reload();
  await see(page.getByRole('figure', { name: 'Measured value' }), '0.0003');

  const [logo, name] = await Promise.all(['img', 'strong'].map((part) => page.locator(`.brand ${part}`).boundingBox()));
  expect(logo.width).toBe(22);
  expect(name.height).toBeLessThan(30);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);

  const chart = page.locator('canvas').first();
  const gaps: number[] = [];
  for (const width of [440, 420, 400, 380, 360]) {
    const before = (await chart.boundingBox()).width;
    await page.setViewportSize({ width, height: 740 });
    await expect.poll(async () => (await chart.boundingBox()).width).not.toBe(before);
    const labels = await chart.evaluate((canvas) => canvas.labels);
    gaps.push(...labels.slice(1).map(([left], index) => left - labels[index][1]));
  }
  expect(gaps.length).toBeGreaterThan(0);
  expect(Math.min(...gaps)).toBeGreaterThan(20);

  await button(page, 'Show the whole output').first().click();
  const output = card(page, 'Whole output');
  const failure = output.getByText(/^FAIL:\s+the total is off by one/);
  const offset = async () => (await failure.boundingBox()).y - (await output.boundingBox()).y;
  await expect.poll(async () => Math.abs((await offset()) - 150) < 150).toBe(true);
  await photograph(page, 'small-phone');
});
