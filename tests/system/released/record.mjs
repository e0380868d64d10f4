// Records what a release stores, for stored-state.test.ts. Build the release's commit in a checkout of its own, then:
//   node tests/system/released/record.mjs THAT_CHECKOUT/dist tests/system/released/fixtures/COMMIT.json
// The record is one JSON file, so that no tool takes its tests, hooks or ignore rules for this repository's.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { dirname, join, relative } from 'node:path';

const [dist, output] = process.argv.slice(2);
if (!output) throw new Error('Usage: node record.mjs DIST_FOLDER OUTPUT.json');
const programs = fs.realpathSync(dist);

/** Printed fields that depend on when or where the command runs. */
const OF_THE_MOMENT = ['active_ms', 'time_ms', 'as_of', 'machine'];

const PROJECT = {
  'package.json': '{ "scripts": { "test": "node --test" } }\n',
  'cart.js': 'exports.total = (prices) => 0;\nexports.count = (prices) => 0;\n',
  'cart.test.js': `const assert = require('node:assert');
const { test } = require('node:test');
const { count, total } = require('./cart.js');

test('counts the items', () => {
  assert.equal(count([2, 3]), 2);
});

test('adds the prices', () => {
  assert.equal(total([2, 3]), 5);
});
`,
  'tests/test_tax.py': 'import pytest\n\n\ndef test_rounds():\n    assert round(2.4) == 2\n',
  'stock/stock_test.go': `package stock

import "testing"

func TestEmpty(t *testing.T) {
	if len("") != 0 {
		t.Fatal("not empty")
	}
}
`,
};

const base = fs.realpathSync(fs.mkdtempSync('/tmp/goald-record-'));
const [root, home, bin] = ['project', 'home', 'bin'].map((name) => join(base, name));
// This PATH has no host and no audio player on it.
const env = { PATH: bin, HOME: home, USER: 'tester', GOALD_RUNTIME_DIR: `${base}/run`, GIT_CONFIG_NOSYSTEM: '1' };

const run = (file, args, input) => execFileSync(file, args, { cwd: root, env, input, encoding: 'utf8' });
const git = (...args) => run('git', ['-c', 'user.name=tester', '-c', 'user.email=tester@example.com', ...args]);
const goalctl = (...args) => run(process.execPath, [`${programs}/goalctl.cjs`, ...args]);

function hook(hook_event_name, payload) {
  const input = JSON.stringify({ session_id: 'earlier', cwd: root, hook_event_name, ...payload });
  run(process.execPath, [`${programs}/goald-hook.cjs`, 'claude'], input);
}

function write(files) {
  for (const [path, text] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(root, path)), { recursive: true });
    fs.writeFileSync(join(root, path), text);
  }
}

function read(folder, isWanted) {
  const paths = fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)));
  const textOf = (path) => new TextDecoder('utf8', { fatal: true }).decode(fs.readFileSync(join(folder, path)));
  return Object.fromEntries(
    paths
      .filter(isWanted)
      .sort()
      .map((path) => [path, textOf(path)]),
  );
}

/** Leaves one goal proven and a second one half done. Gives the first one's id. */
function work() {
  write(PROJECT);
  git('init', '-q', '-b', 'main');
  git('add', '-A');
  git('commit', '-qm', 'start');
  goalctl('init', '--yes', ...['claude', 'codex', 'gemini', 'pi', 'opencode'].flatMap((host) => ['--host', host]));

  goalctl('set', 'The cart counts its items', '--check', 'node --test --test-name-pattern=counts');
  hook('SessionStart', { source: 'startup' });
  hook('UserPromptSubmit', { prompt: 'carry on' });
  write({ 'cart.js': 'exports.total = (prices) => 0;\nexports.count = (prices) => prices.length;\n' });
  hook('Stop');
  const finished = JSON.parse(goalctl('status', '--json')).goal.id;
  git('commit', '-qam', 'Count the items');

  const terms = ['--task', 'Read the cart', '--task', 'Add the prices', '--constraint', 'Add no dependency'];
  goalctl('set', 'The cart adds its prices', '--check', 'node --test', '--max-stops', '20', ...terms);
  hook('UserPromptSubmit', { prompt: 'carry on' });
  goalctl('task', 'done', 't1');
  goalctl('task', 'fail', 't2', 'Joining the prices gives a string');
  goalctl('note', 'Prices are whole cents');
  hook('Stop');
  hook('SessionEnd', { reason: 'prompt_input_exit' });
  return finished;
}

function record() {
  const finished = work();
  goalctl('daemon', 'stop');
  const states = `${home}/.local/state/goald`;
  const state = join(states, fs.readdirSync(states)[0]);
  const files = {
    project: read(root, (path) => !path.startsWith('.git/') || path === '.git/info/exclude'),
    state: read(state, (path) => !path.startsWith('logs/')),
  };
  const lasting = (key, value) => (OF_THE_MOMENT.includes(key) ? undefined : value);
  const print = (command) => [command, JSON.parse(goalctl(...command.split(' '), '--json'), lasting)];
  const printed = Object.fromEntries(['history', `history ${finished}`, 'stats', 'receipt'].map(print));
  const placeholders = {
    STATE: state,
    ROOT: root,
    HOME: home,
    PATH: bin,
    PROGRAMS: programs,
    NODE: process.execPath,
    CHECKOUT: JSON.parse(files.state['approved.json']).checkout,
  };
  let text = JSON.stringify({ ...files, printed }, null, 2);
  for (const [name, value] of Object.entries(placeholders)) text = text.replaceAll(value, `<<${name}>>`);
  if (text.includes(base)) throw new Error(`A path under ${base} has no placeholder`);
  return `${text}\n`;
}

for (const folder of [root, home, bin]) fs.mkdirSync(folder);
fs.symlinkSync(process.execPath, `${bin}/node`);
fs.symlinkSync(execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim(), `${bin}/git`);
try {
  fs.writeFileSync(output, record());
} finally {
  goalctl('daemon', 'stop');
  fs.rmSync(base, { recursive: true, force: true });
}
