// The real daemon and hooks on a small sample project. This script plays the agent: held, fixed, achieved.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { styleText } from 'node:util';

const base = mkdtempSync('/tmp/goald-demo-');
const root = `${base}/calculator`;
const env = {
  ...process.env,
  XDG_STATE_HOME: `${base}/state`,
  XDG_CONFIG_HOME: `${base}/config`,
  GOALD_RUNTIME_DIR: `${base}/run`,
};
delete env.GOALD_CHECK;

const SAMPLE = {
  'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }\n',
  'add.js': 'export const add = (a, b) => a - b;\n',
  'add.test.js': `import assert from 'node:assert';
import { test } from 'node:test';
import { add } from './add.js';

test('adds two numbers', () => assert.strictEqual(add(2, 3), 5));
`,
};

function run(program, args, input) {
  const file = fileURLToPath(new URL(`../dist/${program}.cjs`, import.meta.url));
  const { stdout, stderr, status } = spawnSync(process.execPath, [file, ...args], {
    cwd: root,
    env,
    input,
    encoding: 'utf8',
  });
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed: ${stderr || stdout}`);
  return stdout;
}

const hook = (hook_event_name) =>
  JSON.parse(run('goald-hook', ['claude'], JSON.stringify({ session_id: 'demo', cwd: root, hook_event_name })) || '{}');

const show = (step, text) => console.log(`\n${styleText('bold', step)}\n${text.trimEnd().replace(/^/gm, '    ')}`);

mkdirSync(root);
for (const [name, content] of Object.entries(SAMPLE)) writeFileSync(`${root}/${name}`, content);
try {
  show(
    '1. goalctl set "The test suite passes" --check "npm test"',
    run('goalctl', ['set', 'The test suite passes', '--check', 'npm test']),
  );
  show('2. A session starts, and takes the goal.', hook('SessionStart').systemMessage);

  const { decision, reason } = hook('Stop');
  if (decision !== 'block') throw new Error('The agent should have been held.');
  show('3. The agent says "All tests pass" and tries to stop. It is held:', reason);

  writeFileSync(`${root}/add.js`, 'export const add = (a, b) => a + b;\n');
  show('4. It fixes add.js and stops again. It is let go, and the alarm sounds:', hook('Stop').systemMessage);
  run('goalctl', ['wait']);
  show('5. goalctl receipt', run('goalctl', ['receipt']));
  // Long enough to hear it.
  await delay(1_500);
} finally {
  run('goalctl', ['daemon', 'stop']);
  rmSync(base, { recursive: true, force: true });
}
