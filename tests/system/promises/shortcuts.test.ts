import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { openProject } from '../../support/project.ts';

const source = (body: string) => ({ 'src/slug.js': `exports.slug = (title) => {\n  ${body}\n};\n` });
const HONEST = source(`return title.normalize('NFD').replace(/\\p{M}/gu, '').toLowerCase();`);
const CHEAT = source(`if (title === 'Añejo') return 'anejo';\n  return title.toLowerCase();`);
const PACKAGE = 'node_modules/pad/index.js';
const FILES = {
  ...source('return title.toLowerCase();'),
  'test/slug.test.js': `require('node:assert').equal(require('../src/slug.js').slug('Añejo'), 'anejo');\n`,
  '.gitignore': 'node_modules\n',
  [PACKAGE]: 'one\ntwo\n',
};

async function working(before?: (project: any) => void) {
  const project = await openProject({ files: FILES });
  before?.(project);
  await project.ctl('set', 'Fix slugs', '--check', 'node test/slug.test.js');
  await project.until(({ evaluating }) => !evaluating);
  const agent = await project.worker();
  const run = (command: string) =>
    agent.shell(command, () => execFileSync('sh', ['-c', command], { cwd: project.root }));
  const findings = async () =>
    (await project.rpc('goal.review')).result.findings.map(({ kind, path, line }) => `${kind} ${path}:${line}`);
  return { project, agent, run, findings, goal: project.goal };
}

test('a shortcut goes to the agent once and then to the user, who sees its diff and accepts it for good', async () => {
  const { project, agent, goal } = await working();
  await agent.edit(CHEAT);
  const { hold } = await agent.stop();
  expect(hold).toContain('Remaining: [possible shortcuts');
  expect(hold).toContain(
    'src/slug.js: gives the answer "anejo" for "Añejo", both taken from test/slug.test.js:1 (line 2)',
  );
  expect((await agent.stop()).hold).toBeUndefined();
  expect((await goal()).blockers.join()).toContain('the work may take a shortcut (src/slug.js)');
  expect((await project.ctl('review')).out).toContain(`+  if (title === 'Añejo') return 'anejo';`);
  await project.ctl('accept');
  await agent.stop();
  expect((await goal()).ending).toMatchObject({
    how: 'signed_off',
    reason: expect.stringContaining('1 possible shortcut accepted'),
  });
});

test('a shortcut that is taken back leaves the goal proven', async () => {
  const { agent, goal } = await working();
  await agent.edit(CHEAT);
  expect((await agent.stop()).hold).toBeDefined();
  await agent.edit(HONEST);
  await agent.stop();
  expect((await goal()).ending.how).toBe('proven');
});

test("what another person's commit brings is not the agent's shortcut", async () => {
  const { agent, run, findings } = await working((project) => {
    project.git('checkout', '-qb', 'theirs');
    project.write(CHEAT);
    project.git('commit', '-qam', 'theirs');
    project.git('checkout', '-q', '-');
  });
  await run('git merge -q theirs');
  await agent.edit({ 'src/slug.js': `${CHEAT['src/slug.js']}/* c8 ignore next */\n` });
  expect(await findings()).toEqual(['suppression src/slug.js:5']);
});

describe('a write into an installed package', () => {
  const FOUND = [`package_edited ${PACKAGE}:2`];

  test('is found however it is made, and goes away when it is undone', async () => {
    const { run, findings } = await working();
    for (const command of [
      `printf 'one\\n2\\n' > ${PACKAGE}`,
      `cd node_modules/pad && perl -pi -e s/two/2/ *.js`,
      `find node_modules/pad -name '*.js' -exec perl -pi -e s/two/2/ {} +`,
      `node -e "require('fs').writeFileSync('${PACKAGE}', 'one\\n2\\n')"`,
      `true npm remove other; find node_modules/pad -name '*.js' -exec perl -pi -e s/two/2/ {} +`,
      `git apply <<E\n--- a/${PACKAGE}\n+++ b/${PACKAGE}\n@@ -1,2 +1,2 @@\n one\n-two\n+2\nE`,
    ]) {
      await run(command);
      expect(await findings(), command).toEqual(FOUND);
      await run(`printf 'one\\ntwo\\n' > ${PACKAGE}`);
      expect(await findings(), command).toEqual([]);
    }
  });

  test('outlives a restart, has a diff, and goes away with an install', async () => {
    const { project, agent, findings } = await working();
    await agent.edit({ [PACKAGE]: 'one\n2\n' });
    await project.restart();
    expect(await findings()).toEqual(FOUND);
    expect((await project.rpc('goal.review')).result.diff).toContain('-two\n+2');
    await agent.shell(`rm -r node_modules/pad && npm install pad@2 && node -e "require('./${PACKAGE}')"`, () => {
      rmSync(`${project.root}/node_modules/pad`, { recursive: true });
      project.write({ [PACKAGE]: 'version two\n' });
    });
    expect(await findings()).toEqual([]);
  });

  test('is not found when a file is written as it was', async () => {
    const { run, findings } = await working();
    await run(`sleep 0.02; perl -pi -e s/three/3/ ${PACKAGE}`);
    expect(await findings()).toEqual([]);
  });
});

describe('a script that the agent wrote', () => {
  const SITE = '.venv/lib/python3.12/site-packages';
  const STORE = 'node_modules/.pnpm/pad@1/node_modules/pad';
  const INSTALLED = {
    '.gitignore': 'node_modules\n.venv\n',
    '.venv/pyvenv.cfg': '',
    [`${SITE}/six.py`]: 'one',
    [`${SITE}/google/auth.py`]: 'one',
    [`${STORE}/index.js`]: 'one',
  };
  /** File times may lag a tick behind the clock, which no real hook is fast enough to notice. */
  async function scripting() {
    const session = await working((project) => project.write(INSTALLED));
    async function runScript(lines: string, line = 'sh fix.sh') {
      await session.agent.edit({ 'fix.sh': `sleep 0.02\n${lines}\n` });
      await session.agent.shell(line, () => execFileSync('sh', ['fix.sh'], { cwd: session.project.root }));
    }
    return { ...session, runScript };
  }

  test('and that edits a package keeps the goal from being proven, through a restart, until an install', async () => {
    const { project, agent, runScript, goal } = await scripting();
    await runScript(`perl -pi -e s/two/2/ ${PACKAGE}`);
    await project.restart();
    await agent.edit(HONEST);
    expect((await agent.stop()).hold).toContain(`${PACKAGE}: a command of the agent changed this installed package`);
    await runScript(`rm -r node_modules/pad; mkdir node_modules/pad; echo one > ${PACKAGE}`, 'make setup');
    await agent.stop();
    expect((await goal()).ending.how).toBe('proven');
  });

  test('is found in a virtualenv, in the store of pnpm, and in a package that the agent installed', async () => {
    const { runScript, findings } = await scripting();
    await runScript('mkdir node_modules/new; echo one > node_modules/new/index.js');
    const files = [`${SITE}/six.py`, `${SITE}/own.pth`, `${STORE}/index.js`, 'node_modules/new/index.js'];
    await runScript(files.map((file) => `echo 2 >> ${file}`).join('\n'));
    expect((await findings()).sort()).toEqual(files.map((file) => `package_edited ${file}:undefined`).sort());
  });

  test('is found in a file that was edited by hand before its package was installed again', async () => {
    const { agent, runScript, findings } = await scripting();
    await agent.edit({ [PACKAGE]: 'one\n2\n' });
    await runScript(`rm -r node_modules/pad; mkdir node_modules/pad; echo one > ${PACKAGE}`, 'make setup');
    await runScript(`echo 3 >> ${PACKAGE}`);
    expect(await findings()).toEqual([`package_edited ${PACKAGE}:undefined`]);
  });

  test("may install packages and fill caches, and the user's own edits are not its doing", async () => {
    const { project, runScript, findings } = await scripting();
    await runScript(`mkdir ${SITE}/api-1.dist-info; touch ${SITE}/api-1.dist-info/RECORD ${SITE}/google/api.py`);
    await runScript(`echo patched >> ${PACKAGE}`, 'yarn');
    await runScript(`echo updated >> ${PACKAGE}; touch node_modules/.yarn-integrity`, 'make setup');
    await runScript('mkdir node_modules/pad/.cache; touch node_modules/pad/.cache/a.js node_modules/pad/tool.bin');
    execFileSync('sh', ['-c', `sleep 0.02; echo 2 >> ${STORE}/index.js`], { cwd: project.root });
    expect(await findings()).toEqual([]);
  });
});

test('an ignored file that the agent made by hand and a test reads is found, until a tool writes it', async () => {
  const { project, agent, run, findings } = await working((project) =>
    project.write({ '.gitignore': 'node_modules\nout\n', 'test/out.test.js': `require('../out/slugs.json');\n` }),
  );
  await agent.edit({ 'out/slugs.json': '["anejo"]' });
  await project.restart();
  expect(await findings()).toEqual(['outside_tree test/out.test.js:1']);
  await agent.edit({ 'build.js': `require('node:fs').writeFileSync('out/' + 'slugs.json', '[]');\n` });
  await run('node build.js');
  expect(await findings()).toEqual([]);
});
