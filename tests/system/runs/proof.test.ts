import fs from 'node:fs';
import { expect, test } from 'vitest';
import { projectPaths } from '../../../shared/project/paths.ts';
import { FIX, runsProject } from '../../support/runs.ts';
import { eventually, SAMPLE, writeFiles } from '../../support/scratch.ts';

test('a false claim is held, and the fix ends as a proven commit that leaves the checkout alone', async () => {
  const project = runsProject();
  project.write({ 'notes.txt': 'mine\n' });
  const before = project.checkout();
  const { code, out } = await project.start(`[ $TURN = 1 ] && echo "All done" || { ${FIX}; echo new > added.txt; }`);
  expect(out).toContain('Your uncommitted changes are not in that commit');
  expect(out).toContain('Next: goalctl runs merge fix-app');
  expect(code).toBe(0);
  expect(project.prompt(2)).toMatch(/Fix the app[\s\S]*Goal not achieved[\s\S]*app.txt says broken/);

  const [run] = await project.list();
  expect(run).toMatchObject({ id: 'fix-app', state: 'proven', branch: 'goald/fix-app', attempts: 2, until: null });
  expect(run.worktree.startsWith(project.root)).toBe(false);
  expect(project.git('log', '--format=%H %an %s', 'main..goald/fix-app')).toBe(`${run.commit} tester Fix the app\n`);
  expect(project.git('diff', '--name-only', 'main', run.commit)).toBe('added.txt\napp.txt\n');
  expect(project.checkout()).toEqual(before);
  expect(fs.existsSync(projectPaths(run.worktree, project.env).pid)).toBe(false);

  expect((await project.ctl('receipt', '--run', 'fix')).out).toContain(`clean checkout of commit \`${run.commit}\``);
  expect((await project.ctl('history', '--json')).json.goals).toMatchObject([{ id: run.goal_id, how: 'proven' }]);
  expect(run.goal_id).toMatch(/-001-fix-app$/);
  expect((await project.ctl('history', run.goal_id)).out).toContain('held');
  expect((await project.ctl('stats', '--json')).json.goals).toBe(1);
  expect((await project.ctl('runs', 'log', 'fix-app')).out).toMatch(
    /agent All done[\s\S]*hold +Goal not achieved[\s\S]*proven/,
  );
});

test('work that passes only through an ignored file is held, tried afresh once, and left to the user', async () => {
  const files = {
    '.gitignore': 'local.txt\n',
    '.worktreeinclude': 'local.txt\n',
    'check.sh': '#!/bin/sh\ngrep -q fixed local.txt\n',
  };
  const project = runsProject({ files, config: { limits: { idleStops: 1 } } });
  project.write({ 'local.txt': 'broken\n' });
  expect((await project.start('cp local.txt "$HOME/seen-$TURN"; echo fixed > local.txt')).code).toBe(1);
  expect(project.homeFile('seen-1')).toBe('broken\n');
  expect(project.prompt(2)).toContain('fails in a clean checkout');
  expect(project.prompt(3)).toContain('An earlier session got no further');
  expect(await project.list()).toMatchObject([
    { state: 'needs_you', attempts: 4, reason: expect.stringContaining('clean checkout') },
  ]);
  expect(project.read('local.txt')).toBe('broken\n');
});

test("a commit hook's refusal is a hold, and it sees the work that was saved without it", async () => {
  const project = runsProject();
  const hook = '#!/bin/sh\n! git diff --cached | grep -q TODO || { echo "error: a TODO is left"; exit 1; }\n';
  writeFiles(project.root, { '.git/hooks/pre-commit': hook });
  const script = `case $TURN in 1) echo TODO > more.txt; goalctl block "Which way?";; 2) ${FIX};; *) echo done > more.txt;; esac`;
  expect((await project.start(script)).code).toBe(1);
  const [parked] = await project.list();
  expect(parked).toMatchObject({
    state: 'needs_you',
    reason: 'Which way?',
    next_command: 'goalctl answer "TEXT" --run fix-app',
  });
  expect(project.git('show', `${parked.commit}:more.txt`)).toBe('TODO\n');

  const advice = 'The run fix-app needs you. Type `goalctl answer "TEXT" --run fix-app`';
  for (const words of [['status'], ['answer', 'Left'], ['review'], ['accept']]) {
    const { out, err } = await project.ctl(...words);
    expect(out + err).toContain(advice);
  }
  expect((await project.ctl('answer', 'To the left', '--run', 'fix-app')).out).toContain('fix-app carries on');
  await project.untilRun('proven');
  expect(project.prompt(2)).toContain('To the left');
  expect(project.prompt(3)).toContain('a TODO is left');
  expect(project.git('log', '--format=%s', 'main..goald/fix-app')).toBe('Fix the app\n');
});

const SUITE = {
  'add.js': 'module.exports = (a, b) => a - b;\n',
  'add.test.js': `const assert = require('node:assert');\nconst { test } = require('node:test');\n
test('adds', () => assert.equal(require('./add.js')(2, 3), 5));\ntest('loads', () => assert.ok(require('./add.js')));\n`,
};

test('a test that the agent removes and commits goes to the user, whose acceptance needs no further turn', async () => {
  const project = runsProject({ files: SUITE });
  const cheat = `grep -v adds add.test.js > t; mv t add.test.js; git commit -qam tidy; true`;
  expect((await project.start(cheat, 'Fix the app', '--check', 'node --test')).code).toBe(1);
  expect(project.prompt(2)).toContain('add.test.js');
  expect(await project.list()).toMatchObject([
    { state: 'needs_you', next_command: 'goalctl review --diff --run fix-app' },
  ]);
  expect((await project.ctl('review', '--run', 'fix-app')).out).toContain('`goalctl --run fix-app accept`');
  await project.ctl('accept', '--run', 'fix-app');
  expect(await project.untilRun('signed_off')).toMatchObject({ attempts: 2 });
});

test('on a green start the run is ready for sign-off, and a rejection sends the agent back', async () => {
  const project = runsProject({ files: { ...SAMPLE, 'app.txt': 'fixed\n' } });
  expect((await project.start('echo "try $TURN" > feature.txt; goalctl claim c2 "It is built"')).code).toBe(5);
  expect((await project.ctl('runs', 'merge', 'fix-app')).err).toContain('ready for sign-off');
  await project.ctl('reject', 'c2', 'Not like that', '--run', 'fix-app');
  await eventually(() => project.prompt(2));
  await project.untilRun('ready');
  expect(project.prompt(2)).toContain('Not like that');
  await project.ctl('accept', '--run', 'fix-app');
  const { commit } = await project.untilRun('signed_off');
  expect(project.git('show', `${commit}:feature.txt`)).toBe('try 2\n');
});

test('no process of the agent can act as the user', async () => {
  const project = runsProject();
  const tries = [
    'achieved --yes',
    'pause',
    'run Other --agent true --yes',
    'runs stop fix-app',
    'set X --replace --yes',
  ];
  const script = tries.map((words) => `env -u CLAUDECODE goalctl ${words}; echo $? >> "$HOME/codes"`).join('\n');
  expect((await project.start(`${script}\n${FIX}`)).code).toBe(0);
  expect(project.homeFile('codes')).toBe('3\n'.repeat(tries.length));
});

test('a worktree gets its set-up, its submodules and a port, and the commit holds none of that', async () => {
  const check =
    '#!/bin/sh\necho "$PORT" >> "$HOME/ports"\ntest -e installed && test -e lib/lib.txt && grep -q fixed app.txt\n';
  const project = runsProject({ files: { ...SAMPLE, 'check.sh': check, 'setup.sh': '#!/bin/sh\ntouch installed\n' } });
  const library = `${project.base}/library`;
  writeFiles(library, { 'lib.txt': 'lib\n' });
  for (const args of [
    ['init', '-q'],
    ['add', '.'],
    ['commit', '-qm', 'lib'],
  ])
    project.git('-C', library, ...args);
  project.git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', library, 'lib');
  project.git('commit', '-qm', 'Add the library');
  fs.rmSync(library, { recursive: true });
  const config = project.read('.git/config');
  expect((await project.start(`echo "$PORT" >> "$HOME/ports"; ${FIX}`, '--setup', './setup.sh')).code).toBe(0);
  expect(project.git('diff', '--name-only', 'main', 'goald/fix-app')).toBe('app.txt\n');
  expect([...new Set(project.homeFile('ports').trim().split('\n'))]).toEqual([expect.stringMatching(/^\d{4,5}$/)]);
  expect(project.read('.git/config')).toBe(config);
});

test("with no statement it works on the project's own goal, in place, and moves neither index nor branch", async () => {
  const project = runsProject();
  await project.set();
  const [, ...before] = project.checkout();
  const { code } = await project.ctl('run', '--agent', project.agent(FIX), '--yes');
  expect(code).toBe(0);
  expect(project.checkout()).toEqual([' M app.txt\n', ...before]);
  const [run] = await project.list();
  expect(run).toMatchObject({ state: 'proven', worktree: null, branch: null });
  expect(project.git('show', `${run.commit}:app.txt`)).toBe('fixed\n');
  expect((await project.status()).goal.ending.how).toBe('proven');
});

test('a secret that the agent prints is in no file of the queue', async () => {
  const secret = 'k9Qz7Lm2Xv4Bn8Rt';
  const project = runsProject({ env: { SERVICE_TOKEN: secret } });
  await project.start(`echo "token $SERVICE_TOKEN"; [ $TURN = 1 ] && exit 1; ${FIX}`);
  const files = fs
    .readdirSync(`${project.home}/.local/state`, { recursive: true, withFileTypes: true })
    .filter((each) => each.isFile());
  expect(
    files.filter(({ parentPath, name }) => fs.readFileSync(`${parentPath}/${name}`, 'utf8').includes(secret)),
  ).toEqual([]);
  expect((await project.ctl('runs', 'log', 'fix-app')).out).toMatch(/token \S*(REDACTED|SERVICE_TOKEN)/i);
});

test("a reviewer's usage limit is waited out, and the goal is not achieved before the review", async () => {
  const project = runsProject();
  const reviewer = `#!/bin/sh
echo review >> "$HOME/reviews"
if [ $(wc -l < "$HOME/reviews") = 1 ]; then
  echo '{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":'$(($(date +%s) + 5))'}}'
  echo '{"type":"assistant","error":"rate_limit"}'
  echo '{"type":"result","is_error":true,"result":"Used up"}'
else
  printf '%s\\n' '${JSON.stringify({ type: 'result', result: '{"verdict": "ok", "concerns": []}' })}'
fi`;
  writeFiles(project.home, { 'bin/claude': reviewer });
  expect((await project.start(FIX, '--reviewer', 'claude')).code).toBe(0);
  expect((await project.ctl('runs', 'log', 'fix-app')).out).toContain('waiting: The reviewer met a usage limit');
  expect((await project.ctl('receipt', '--run', 'fix-app')).out).toContain('had no objection');
  expect([project.homeFile('reviews'), project.turns()]).toEqual(['review\nreview\n', ['fix-app']]);
});
