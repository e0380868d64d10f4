// Lets `npm test`, `npm run demo` and an install from git work on a fresh clone.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));

if (!existsSync(`${root}node_modules/esbuild`)) {
  // The flags undo what an outer `npm install -g` passes down through the environment.
  const flags = ['--global=false', '--prefix', '.', '--include=dev', '--ignore-scripts', '--dry-run=false'];
  execFileSync('npm', ['ci', ...flags], { cwd: root, stdio: ['ignore', 2, 2] });
}
