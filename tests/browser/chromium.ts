import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import type { Project } from '../support/project.ts';
import { removeFolder } from '../support/scratch.ts';

const SCREENSHOTS = `${import.meta.dirname}/../../.cache/screenshots`;
const QUIET = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

let browser: Browser;
let home: string;

beforeAll(async () => {
  const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
  home = mkdtempSync(`${tmpdir()}/goald-chromium-`);
  browser = await chromium.launch({ executablePath, args: QUIET, env: { PATH: process.env.PATH, HOME: home } });
});

afterAll(async () => {
  await browser?.close();
  await removeFolder(home);
});

/** A tab that fails the test if its page throws, breaks its policy, opens an alert or asks another server. */
export async function openTab(url: string, options: BrowserContextOptions = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 900 }, locale: 'en-GB', ...options });
  const page = await context.newPage();
  const faults: string[] = [];
  page.on('pageerror', ({ message }) => faults.push(message));
  page.on('dialog', (dialog) => faults.push(`alert: ${dialog.message()}`));
  page.on('console', (line) => /Content Security Policy|Trusted/.test(line.text()) && faults.push(line.text()));
  page.on('request', (request) => /^(http:\/\/127\.0\.0\.1:|file:)/.test(request.url()) || faults.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return page;
}

export async function openDashboard(project: Project, options?: BrowserContextOptions) {
  return openTab((await project.rpc('dashboard.open', { env: project.env })).result.url, options);
}

export const button = (within: Pick<Page, 'getByRole'>, name: string) =>
  within.getByRole('button', { name, exact: true });
export const card = (page: Page, name: string) => page.getByRole('region', { name, exact: true });
export const see = (within: Pick<Page, 'getByText'>, text: string | RegExp) => within.getByText(text).first().waitFor();

export async function photograph(page: Page, name: string, fullPage = true) {
  mkdirSync(SCREENSHOTS, { recursive: true });
  await page.screenshot({ path: `${SCREENSHOTS}/${name}.png`, fullPage });
}
