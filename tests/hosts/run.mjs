// Runs the tests that use real agents: node tests/hosts/run.mjs [vitest arguments], such as `claude/` or `-t compaction`.
// The agents are installed at pinned versions into tests/hosts/node_modules, which may be a link to a shared install.
// Everything then runs in a network namespace that has only loopback, so no agent can reach a real model.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import '../../scripts/install-once.mjs';

const here = import.meta.dirname;
const root = join(here, '../..');
const readJson = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {});

function run(cwd, program, ...args) {
  const { status, error } = spawnSync(program, args, { cwd, stdio: 'inherit' });
  if (error) {
    console.error(`Cannot run ${program} (${error.code}). These tests need Linux and what .ci/hosts installs.`);
  }
  if (status !== 0) process.exit(status ?? 1);
}

const isInstalled = ([name, version]) => readJson(`${here}/node_modules/${name}/package.json`).version === version;
if (!Object.entries(readJson(`${here}/package.json`).dependencies).every(isInstalled)) {
  run(here, 'npm', 'ci', '--prefix', here, '--no-audit', '--no-fund');
}

// A user keeps their own id, and holds capabilities only long enough to bring loopback up.
const [asUser, dropCapabilities] =
  process.getuid() === 0
    ? [[], []]
    : [
        ['--map-current-user', '--keep-caps'],
        ['setpriv', '--ambient-caps=-all', '--inh-caps=-all'],
      ];
const loopback = ['sh', '-c', 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"', 'sh'];
const config = process.argv.includes('--config') ? [] : ['--config', `${here}/vitest.config.ts`];
const vitest = [process.execPath, 'node_modules/vitest/vitest.mjs', 'run', ...config];
run(root, 'unshare', '--net', ...asUser, ...loopback, ...dropCapabilities, ...vitest, ...process.argv.slice(2));
