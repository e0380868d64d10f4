import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const CHECKOUT = join(import.meta.dirname, '../../..');

/** A vitest globalSetup: builds and packs goald, and installs it outside the checkout, as a user has it. */
export default function installPackage() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'goald-package-')));
  const source = `${folder}/source`;
  // The build goes into a copy, so that it never replaces a dist/ that is in use.
  const { files } = JSON.parse(readFileSync(`${CHECKOUT}/package.json`, 'utf8'));
  for (const path of ['package.json', 'README.md', 'LICENSE', ...files]) {
    if (existsSync(join(CHECKOUT, path))) cpSync(join(CHECKOUT, path), join(source, path), { recursive: true });
  }
  execFileSync(process.execPath, [`${CHECKOUT}/scripts/build.mjs`, `${source}/dist`], { stdio: 'inherit' });

  const options = { cwd: source, env: { PATH: process.env.PATH, HOME: folder }, encoding: 'utf8' } as const;
  const npm = (...args: string[]) =>
    execFileSync(
      'npm',
      [...args, '--offline', '--ignore-scripts', '--no-update-notifier', '--loglevel=error'],
      options,
    );
  const tarball = npm('pack').trim().split('\n').at(-1);
  npm('install', '--global', '--prefix', `${folder}/prefix`, '--no-audit', `./${tarball}`);
  rmSync(source, { recursive: true });

  process.env.GOALD_TEST_PREFIX = `${folder}/prefix`;
  process.env.GOALD_TEST_PROGRAMS = `${folder}/prefix/lib/node_modules/goald/dist`;
  return () => rmSync(folder, { recursive: true, force: true });
}
