import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { writeFiles } from '../support/scratch.ts';

const NODES = { 20: '20.19.0', 24: '24.16.0' };
const NOBODY = 65_534;
const isRoot = process.getuid?.() === 0;
const base = realpathSync(mkdtempSync('/tmp/goald-install-'));

const run = (program: string, args: string[], options = {}) =>
  execFileSync(program, args, { encoding: 'utf8', stdio: 'pipe', ...options });
const npmProgram = realpathSync(run('sh', ['-c', 'command -v npm']).trim());

/** The registry and its certificates, which a user with a scratch HOME would otherwise lack. */
const REGISTRY = {
  npm_config_registry: run('npm', ['config', 'get', 'registry']).trim(),
  NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS,
};

beforeAll(() => {
  chmodSync(base, 0o755);
  // What is committed, as someone who clones it gets it.
  run('git', ['clone', '-q', '.', `${base}/goald`]);
  run('npm', ['pack', '--silent', '--pack-destination', base], { cwd: `${base}/goald` });
  for (const [major, version] of Object.entries(NODES)) {
    run('npm', [
      'install',
      '--prefix',
      `${base}/node${major}`,
      '--ignore-scripts',
      `node-${process.platform}-${process.arch}@${version}`,
    ]);
  }
});
afterAll(() => rmSync(base, { recursive: true, force: true }));

const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
const SOURCES = { tarball: `${base}/goald-${version}.tgz`, 'git URL': `git+file://${base}/goald` };

test.each(Object.keys(NODES).flatMap((major) => Object.keys(SOURCES).map((source) => [major, source])))(
  "on Node %s, installed from the %s by a user who is not root, the README's example runs",
  (major, source) => {
    const home = mkdtempSync(`${base}/home-`);
    const node = `${base}/node${major}/node_modules/node-${process.platform}-${process.arch}/bin/node`;
    writeFiles(home, {
      '.gitconfig': '[safe]\ndirectory = *\n',
      '.config/goald/config.json': '{"alarm": {"mute": true}}',
      'bin/npm': `#!/bin/sh\nexec node ${npmProgram} "$@"\n`,
      'app/package.json': '{"scripts": {"test": "node --test"}}',
      'app/add.js': 'exports.add = (a, b) => a - b;\n',
      'app/add.test.js':
        "require('node:test')('adds', () => require('node:assert').equal(require('./add.js').add(1, 2), 3));\n",
    });
    mkdirSync(`${home}/lib`);
    if (isRoot) run('chown', ['-R', `${NOBODY}:${NOBODY}`, home]);
    const env = {
      ...REGISTRY,
      HOME: home,
      PATH: `${home}/bin:${dirname(node)}:/usr/bin:/bin`,
      GOALD_RUNTIME_DIR: `${home}/run`,
      npm_config_prefix: home,
    };
    const user = isRoot ? { uid: NOBODY, gid: NOBODY } : {};
    const sh = (line: string, input = '') => run('sh', ['-c', line], { ...user, env, input, cwd: `${home}/app` });

    expect(sh('node --version')).toMatch(`v${major}.`);
    sh(`git init -q && npm install -g ${SOURCES[source as keyof typeof SOURCES]}`);
    try {
      sh('goalctl init --host claude');
      sh('goalctl set "The test suite passes" --check "npm test"');
      const { command } = JSON.parse(sh('cat .claude/settings.local.json')).hooks.Stop[0].hooks[0];
      const stop = () =>
        JSON.parse(sh(command, JSON.stringify({ session_id: 's', cwd: `${home}/app`, hook_event_name: 'Stop' })));
      expect(stop().reason).toContain('1 of 1 test failed');
      sh("sed -i.bak 's/a - b/a + b/' add.js");
      expect(stop().systemMessage).toContain('Goal achieved');
      expect(sh('goalctl wait && goalctl receipt')).toContain('Proven at');
    } finally {
      sh('goalctl daemon stop');
    }
  },
);
