// A real run on a small sample project, with a script in the place of a model: a false claim, a shortcut, and then a fix.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { styleText } from 'node:util';

const base = mkdtempSync('/tmp/goald-demo-');
const root = `${base}/calculator`;
const env = {
  PATH: process.env.PATH,
  HOME: base,
  // For the alarm's player.
  XDG_RUNTIME_DIR: process.env.XDG_RUNTIME_DIR,
  GOALD_RUNTIME_DIR: `${base}/run`,
};

const SAMPLE = {
  'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }\n',
  'add.js': 'export const add = (a, b) => a - b;\n',
  'add.test.js': `import assert from 'node:assert';
import { test } from 'node:test';
import { add } from './add.js';

test('is a function', () => assert.strictEqual(typeof add, 'function'));
test('adds two numbers', () => assert.strictEqual(add(2, 3), 5));
`,
};

/** It answers what goald tells it on stdin. */
const AGENT = `#!/bin/sh
case "$(cat)" in
  *"changed since the goal was set"*)
    git checkout -q add.test.js
    echo 'export const add = (a, b) => a + b;' > add.js
    echo "I put the test back, and fixed add()." ;;
  *"Goal not achieved"*)
    sed "s/test('adds/test.skip('adds/" add.test.js > edited && mv edited add.test.js
    echo "Now the suite is green." ;;
  *)
    echo "All tests pass." ;;
esac
`;

function run(program, ...args) {
  const { stdout, stderr, status } = spawnSync(program, args, { cwd: root, env, encoding: 'utf8' });
  if (status !== 0) throw new Error(`${args.join(' ')} failed: ${stderr || stdout}`);
  return stdout;
}

const goalctl = (...args) =>
  run(process.execPath, fileURLToPath(new URL('../dist/goalctl.cjs', import.meta.url)), ...args);

const show = (step, text) => console.log(`\n${styleText('bold', step)}\n${text.trimEnd().replace(/^/gm, '    ')}`);

mkdirSync(root);
for (const [name, content] of Object.entries(SAMPLE)) writeFileSync(`${root}/${name}`, content);
writeFileSync(`${base}/agent.sh`, AGENT, { mode: 0o755 });
writeFileSync(`${base}/.gitconfig`, '[user]\nname = demo\nemail = demo@example.com\n[init]\ndefaultBranch = main\n');
for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Start']]) run('git', ...args);
try {
  show(
    '1. goalctl run "Fix addition" --check "npm test" --agent ../agent.sh --yes',
    goalctl('run', 'Fix addition', '--check', 'npm test', '--agent', `${base}/agent.sh`, '--yes'),
  );
  const log = goalctl('runs', 'log', 'fix-addition');
  if (!/All tests pass[\s\S]*c1 failed[\s\S]*skip/.test(log))
    throw new Error(`The agent should have been held twice:\n${log}`);
  show('2. goalctl runs log fix-addition: a false claim is held, and a skipped test is caught', log);
  show('3. goalctl receipt --run fix-addition', goalctl('receipt', '--run', 'fix-addition'));
  show('4. goalctl runs merge fix-addition', goalctl('runs', 'merge', 'fix-addition'));
  // Long enough to hear the alarm.
  await delay(1_500);
} finally {
  goalctl('daemon', 'stop');
  rmSync(base, { recursive: true, force: true, maxRetries: 3 });
}
