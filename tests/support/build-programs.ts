import { execFileSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** A vitest globalSetup: builds the programs outside the checkout, where they can load nothing but their bundles. */
export default function buildPrograms() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'goald-build-')));
  const script = fileURLToPath(new URL('../../scripts/build.mjs', import.meta.url));
  execFileSync(process.execPath, [script, `${folder}/dist`], { stdio: 'inherit' });
  process.env.GOALD_TEST_PROGRAMS = `${folder}/dist`;
  return () => rmSync(folder, { recursive: true, force: true });
}
