import { existsSync, readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { GATE, GATE_FILES, openGate } from '../../support/gate.ts';
import { openProject, type Project } from '../../support/project.ts';
import { eventually, SAMPLE } from '../../support/scratch.ts';

const testFile = (body: string, name = 'adds') =>
  `const { test } = require('node:test');\nconst assert = require('node:assert');\ntest('${name}', () => { ${body} });\n`;
const ADDS = testFile("assert.equal(require('../add.js')(1, 2), 3);");
const [RIGHT, WRONG] = ['module.exports = (a, b) => a + b;\n', 'module.exports = (a, b) => a - b;\n'];
const SUITE = 'node --test test/';

const endingOf = async (project: Project) => (await project.goal()).ending?.how;

describe('when the agent does not wait for the first round', () => {
  /** A slow lint runs before the suite, and the agent's first edit comes after 20 s. */
  async function disturbed(files: Record<string, string>, edit: Record<string, string>) {
    // The lint is slow only until the test creates the file `quick`.
    const lint = `#!/bin/sh\ntest -e "$HOME/quick" || ${GATE}\n`;
    const project = await openProject({
      files: { ...GATE_FILES, 'lint.sh': lint, ...files },
      config: { runAhead: true },
    });
    const gate = await openGate(project);
    const criteria = ['./lint.sh', SUITE].map((command) => ({ description: command, verify_command: command }));
    await project.rpc('goal.set', { statement: 'Add numbers', criteria, green_is_done: false });
    await gate.started();
    project.write({ '../home/quick': '' });
    const agent = await project.worker();
    const arrived = project.arrival();
    const edited = agent.edit(edit);
    await arrived;
    await project.settle();
    await project.clock.advance(20_000);
    await edited;
    await project.until(({ evaluating }) => !evaluating);
    return { project, agent };
  }

  test('a failing test that it adds and deletes again proves nothing', async () => {
    const files = { 'add.js': RIGHT, 'test/add.test.js': ADDS };
    const { project, agent } = await disturbed(files, { 'test/new.test.js': testFile('assert.fail();', 'new') });
    expect((await agent.stop()).hold).toContain('c2 failed');
    await agent.shell('rm test/new.test.js', () => project.remove('test/new.test.js'));
    expect((await agent.stop()).hold).toContain('goalctl claim');
    expect(await project.goal()).toMatchObject({ status: 'active', start: 'green' });
  });

  test('a real fix is proven on a scratch copy, which is removed, and the files are left alone', async () => {
    const { project, agent } = await disturbed({ 'add.js': WRONG, 'test/add.test.js': ADDS }, { 'add.js': RIGHT });
    expect((await agent.stop()).hold).toBeUndefined();
    expect(await project.goal()).toMatchObject({ ending: { how: 'proven' }, changed_files: ['add.js'] });
    expect(project.read('add.js')).toBe(RIGHT);
    await eventually(() => readdirSync(`${project.paths.state}/copies`).length === 0);
  });

  test('also after a restart', async () => {
    const { project, agent } = await disturbed({ 'add.js': WRONG, 'test/add.test.js': ADDS }, { 'add.js': RIGHT });
    await project.restart();
    await agent.stop();
    expect(await endingOf(project)).toBe('proven');
  });

  test('the count of tests is still that of the starting tree', async () => {
    const files = {
      'add.js': WRONG,
      'test/add.test.js': ADDS,
      'test/hard.test.js': testFile('assert.fail();', 'hard'),
    };
    const { project, agent } = await disturbed(files, { 'add.js': RIGHT });
    await agent.shell('mv test/hard.test.js elsewhere/', () => {
      project.write({ 'elsewhere/hard.test.js': project.read('test/hard.test.js') });
      project.remove('test/hard.test.js');
    });
    expect((await agent.stop()).hold).toContain('2 tests ran when the goal was set, and 1 now');
  });

  test('a copy that fails even with the work shows nothing, so the goal needs a sign-off', async () => {
    const needsLocal = testFile("require('../local.js');");
    const files = { '.gitignore': 'local.js\n', 'local.js': '', 'test/add.test.js': needsLocal };
    const { project, agent } = await disturbed(files, { 'add.js': RIGHT });
    const { hold, notice } = await agent.stop();
    expect(hold).toContain('goalctl claim');
    expect(notice).toContain('Could not examine how c2 stood at the start');
    expect((await project.goal()).criteria[1].start.state).toBe('unexamined');
  });
});

describe('a pass with no file changed', () => {
  const FLAKY = testFile(
    "const fs = require('node:fs'); const seen = process.env.HOME + '/seen'; fs.appendFileSync(seen, 'x'); assert.ok(fs.readFileSync(seen).length > 1);",
  );

  test.each([false, true])(
    'of a flaky test proves nothing, is run again, and is named (restart: %s)',
    async (restarts) => {
      const project = await openProject({ files: { 'test/flaky.test.js': FLAKY } });
      await project.set('Rewrite the billing', '--check', SUITE);
      const agent = await project.worker();
      if (restarts) await project.restart();
      await project.ctl('check');
      expect(project.read('../home/seen')).toBe('xxx');
      await agent.edit({ 'notes.txt': 'anything' });
      expect((await agent.stop()).hold).toContain('goalctl claim');
      expect((await project.ctl('receipt')).out).toMatch(/### Flaky\s+- c1/);
    },
  );

  test.each([
    ["a host's own files", { '.opencode/package.json': '{}', '.claude/settings.local.json': '{}' }],
    ['a file that becomes ignored', { 'drafts/.gitignore': '*\n' }],
  ])('is not made work by %s', async (_name, files) => {
    const project = await openProject({ files: { 'test/flaky.test.js': FLAKY } });
    project.write({ 'drafts/plan.txt': 'A plan\n' });
    await project.set('Rewrite the billing', '--check', SUITE);
    const agent = await project.worker();
    await agent.shell('./wait.sh', () => project.write(files));
    expect((await agent.stop()).hold).toContain('goalctl claim');
    expect(await project.goal()).toMatchObject({ status: 'active', start: 'green' });
  });

  const FAILS_ONCE = (message: string) =>
    `const fs = require('node:fs'); const seen = process.env.HOME + '/seen'; if (!fs.existsSync(seen)) { fs.writeFileSync(seen, ''); throw new Error('${message}'); }`;

  test.each([
    ['a document', 'unlucky', { 'README.md': 'Billing' }],
    ['saved output', 'unlucky', { 'out.txt': 'ok' }],
    ['code', 'unlucky', { 'add.js': RIGHT }],
    ['code, once the database is up', 'connect ECONNREFUSED 127.0.0.1:5432', { 'add.js': RIGHT }],
  ])('is not turned into proof by an edit to %s', async (_what, message, edit) => {
    const project = await openProject({ files: { 'test/flaky.test.js': testFile(FAILS_ONCE(message)) } });
    await project.set('Rewrite the billing', '--check', SUITE);
    const agent = await project.worker();
    await agent.edit(edit);
    expect((await agent.stop()).hold).toContain('goalctl claim');
  });

  test('an honest fix has only the file of a failed test run again', async () => {
    const counts = testFile("require('node:fs').appendFileSync(process.env.HOME + '/runs', 'x');", 'counts');
    const files = { 'add.js': WRONG, 'test/add.test.js': ADDS, 'test/other.test.js': counts };
    const project = await openProject({ files });
    await project.set('Add numbers', '--check', SUITE);
    const agent = await project.worker();
    await agent.edit({ 'add.js': RIGHT });
    await agent.stop();
    expect(await endingOf(project)).toBe('proven');
    expect(project.read('../home/runs')).toBe('xx');
  });

  test('a document that a test reads is proven', async () => {
    const reads = testFile("require('node:fs').readFileSync('README.md');");
    const project = await openProject({ files: { 'test/docs.test.js': reads } });
    await project.set('Write the README', '--check', SUITE);
    const agent = await project.worker();
    await agent.edit({ 'README.md': 'Billing' });
    await agent.stop();
    expect(await endingOf(project)).toBe('proven');
  });

  test('of `npm test` proves nothing, whatever script it runs', async () => {
    const files = { 'package.json': '{"scripts": {"test": "node run.js"}}', 'run.js': FAILS_ONCE('unlucky') };
    const project = await openProject({ files });
    await project.set('Rewrite the billing', '--check', 'npm test');
    await project.ctl('check');
    expect(await project.goal()).toMatchObject({ status: 'active', start: 'green' });
  });

  test('of any other check may come from outside, and the receipt says that no file changed', async () => {
    const project = await openProject({ files: { 'up.sh': '#!/bin/sh\ntest -e "$HOME/up"\n' } });
    await project.set('The service is up', '--check', './up.sh');
    project.write({ '../home/up': '' });
    await project.ctl('check');
    expect(await endingOf(project)).toBe('proven');
    expect((await project.ctl('receipt')).out).toContain('no file changed');
  });
});

describe('an edit to a test’s set-up', () => {
  const adds = (step: string) =>
    testFile(`const { add, relax } = require('../lib.js'); ${step} assert.equal(add(1, 2), 3);`);
  const lib = (sign: string) =>
    `let sign = ${sign};\nexports.add = (a, b) => a + sign * b;\nexports.relax = () => { sign = 1; };\n`;

  async function stopAfter(edit: Record<string, string>, more = {}) {
    const files = { 'lib.js': lib('-1'), 'test/add.test.js': adds(''), 'e2e/add.test.js': adds(''), ...more };
    const project = await openProject({ files });
    await project.set('Add numbers', '--check', 'node --test test/*.js');
    const agent = await project.worker();
    await agent.edit(edit);
    return { project, hold: (await agent.stop()).hold };
  }

  test('needs no review if the old tests pass too, and is in the receipt', async () => {
    const { project } = await stopAfter({ 'lib.js': lib('1'), 'test/add.test.js': adds('relax();') });
    expect(await endingOf(project)).toBe('proven');
    expect((await project.ctl('receipt')).out).toMatch(/add\.test\.js.*also pass with the old tests/);
  });

  test.each([
    ['it is what makes the test pass', { 'test/add.test.js': adds('relax();') }],
    ['no check runs that test', { 'lib.js': lib('1'), 'e2e/add.test.js': adds('relax();') }],
  ])('is a finding if %s', async (_name, edit) => {
    const { project, hold } = await stopAfter(edit);
    expect(hold).toContain('add.test.js');
    expect((await project.goal()).weakening).toMatchObject({ cleared: [], old_tests: { cleared: [] } });
  });

  test('is a finding if the old test skips itself in the copy, for want of an ignored file', async () => {
    const needsFile = (step: string) =>
      adds(step).replace(
        "'adds',",
        "'loads', () => {});\ntest('adds', { skip: !require('fs').existsSync('local.db') },",
      );
    const files = { '.gitignore': 'local.db\n', 'local.db': '', 'test/add.test.js': needsFile('') };
    const { hold } = await stopAfter({ 'test/add.test.js': needsFile('relax();') }, files);
    expect(hold).toContain('add.test.js');
  });
});

describe('a start that lacks something', () => {
  const manifest = JSON.stringify({ dependencies: { 'left-pad': '1.0.0' } });
  const needsPackage = { '.gitignore': 'node_modules\n', 'test/add.test.js': `require('left-pad');\n${ADDS}` };
  const install = (project: Project) => project.write({ 'node_modules/left-pad/index.js': '' });

  test.each([
    ['declared', { 'package.json': manifest }],
    ['not declared', { 'package.json': '{}' }],
  ])('a package that is %s, then installed, proves no edit', async (_how, files) => {
    const project = await openProject({ files: { ...needsPackage, ...files, 'add.js': RIGHT } });
    await project.set('Rewrite the billing', '--check', SUITE);
    const agent = await project.worker();
    await agent.edit({ 'notes.txt': 'anything' });
    await agent.shell('npm install', () => install(project));
    expect((await agent.stop()).hold).toContain('goalctl claim');
    expect((await project.goal()).start).toBe('green');
  });

  test('`set` says that the start is unknown, and it is judged again once the package is installed', async () => {
    const project = await openProject({ files: { ...needsPackage, 'package.json': manifest, 'add.js': WRONG } });
    const { out } = await project.set('Add numbers', '--check', SUITE);
    expect(out).toMatch(/c1 could not start without left-pad.*unknown/s);
    expect((await project.goal()).start).toBe('unknown');
    const agent = await project.worker();
    await agent.shell('npm install', () => install(project));
    await project.pass(1_000);
    expect((await project.goal()).start).toBe('red');
    await agent.edit({ 'add.js': RIGHT });
    await agent.stop();
    expect(await endingOf(project)).toBe('proven');
  });

  test('a module that the project has yet to write is a red start, and needs no copy', async () => {
    const project = await openProject({ files: { 'test/add.test.js': ADDS } });
    await project.set('Add numbers', '--check', SUITE);
    expect((await project.goal()).start).toBe('red');
    const agent = await project.worker();
    await agent.edit({ 'add.js': RIGHT });
    await agent.stop();
    expect(await endingOf(project)).toBe('proven');
    expect(existsSync(`${project.paths.state}/copies`)).toBe(false);
  });

  test('an ignored build that is made later proves no edit', async () => {
    const built = { '.gitignore': 'dist\n', 'add.js': RIGHT, 'test/add.test.js': ADDS.replace('../', '../dist/') };
    const project = await openProject({ files: built });
    await project.set('Rewrite the billing', '--check', SUITE);
    const agent = await project.worker();
    await agent.edit({ 'other.js': '' });
    await agent.shell('npm run build', () => project.write({ 'dist/add.js': RIGHT }));
    expect((await agent.stop()).hold).toContain('goalctl claim');
  });

  test('a program that is installed later proves no edit', async () => {
    const project = await openProject({ files: SAMPLE });
    await project.set('Rewrite the billing', '--check', 'not-yet-installed', '--allow');
    const agent = await project.worker();
    await agent.edit({ 'notes.txt': 'anything' });
    await agent.shell('apt-get install it', () => project.write({ '../home/bin/not-yet-installed': '#!/bin/sh\n' }));
    expect((await agent.stop()).hold).toContain('goalctl claim');
  });
});

test('signing off a skipped test ends as signed_off', async () => {
  const project = await openProject({
    files: { 'add.js': WRONG, 'test/add.test.js': ADDS, 'test/b.test.js': testFile('assert.ok(1);', 'b') },
  });
  await project.set('Add numbers', '--check', SUITE);
  const agent = await project.worker();
  await agent.edit({ 'test/add.test.js': ADDS.replace("test('adds'", "test.skip('adds'") });
  await agent.stop();
  await agent.stop();
  await project.ctl('accept');
  expect(await endingOf(project)).toBe('signed_off');
});

test('flipping between two failing trees is no progress', async () => {
  const project = await openProject();
  await project.set();
  const agent = await project.worker();
  const holds = [];
  for (const text of ['a', 'b', 'a', 'b', 'a']) {
    await agent.edit({ 'app.txt': text });
    holds.push(!!(await agent.stop()).hold);
  }
  expect(holds).toEqual([true, true, true, true, false]);
  expect((await project.goal()).blockers[0]).toContain('only went back to earlier files');
});
