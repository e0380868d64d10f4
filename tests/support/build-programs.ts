import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** A vitest globalSetup: builds the programs outside the checkout, where they can load nothing but their bundles. */
export default function buildPrograms() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'goald-build-')));
  const script = fileURLToPath(new URL('../../scripts/build.mjs', import.meta.url));
  // CI builds once for all its suites.
  const built = process.env.GOALD_TEST_BUILD;
  if (built) cpSync(built, `${folder}/dist`, { recursive: true });
  else execFileSync(process.execPath, [script, `${folder}/dist`], { stdio: 'inherit' });
  process.env.GOALD_TEST_PROGRAMS = `${folder}/dist`;
  return () => rmSync(folder, { recursive: true, force: true });
}
