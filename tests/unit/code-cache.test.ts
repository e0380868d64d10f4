import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, truncateSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { expect, onTestFinished, test } from 'vitest';

const PROGRAMS = process.env.GOALD_TEST_PROGRAMS as string;
const caches = readdirSync(PROGRAMS).filter((name) => name.endsWith('.cache'));

test('the Node that ran the build accepts each cache', () => {
  const isAccepted = `(name) => !new vm.Script(fs.readFileSync(name.replace(/\\.js\\..*/, '.js'), 'utf8'),
    { cachedData: fs.readFileSync(name) }).cachedDataRejected`;
  const script = `${JSON.stringify(caches)}.filter(${isAccepted}).join()`;
  const accepted = execFileSync(process.execPath, ['-p', script], { cwd: PROGRAMS, env: {}, encoding: 'utf8' });
  expect(accepted).toContain('daemon-main');
  expect(accepted.trim()).toBe(caches.join());
});

test.each([
  ['made by another Node', (cache: string) => rmSync(cache), []],
  ['cut short', (cache: string) => truncateSync(cache, 1_000), []],
  ['made under other flags', () => {}, ['--no-opt']],
])('a program runs from its source if its cache was %s', (_, spoil, flags) => {
  const folder = mkdtempSync(`${tmpdir()}/goald-cache-`);
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const name of readdirSync(PROGRAMS).filter((each) => each.startsWith('goalctl.')))
    cpSync(`${PROGRAMS}/${name}`, `${folder}/${name}`);
  spoil(`${folder}/${caches.find((name) => name.startsWith('goalctl.'))}`);
  const options = { cwd: folder, env: { HOME: folder }, encoding: 'utf8' } as const;
  expect(execFileSync(process.execPath, [...flags, 'goalctl.cjs', '--version'], options)).toMatch(/\d+\.\d+\.\d+/);
});

test("the daemon's source takes one byte a character", () => {
  expect(readFileSync(`${PROGRAMS}/daemon-main.js`).every((byte) => byte < 128)).toBe(true);
});
