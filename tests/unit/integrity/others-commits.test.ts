import { expect, test } from 'vitest';
import { repository } from './repository.ts';

const one = (name: string, want = 1) => `test('${name}', () => {\n  expect(f('${name}')).toBe(${want});\n});\n`;
const suite = (a = 1, c = 1) => one('a', a) + one('b') + one('c', c);
const FILES = { 'a.test.js': suite(), 'app.js': '1' };
const THEIRS = { 'a.test.js': suite(2), 'new.test.js': one('new') };
const OWN_COMMIT = 'echo 2 > app.js; git commit -qam own';

async function started(files = FILES, command?: string) {
  const repo = repository(files, command);
  repo.addRemote();
  await repo.take();
  return repo;
}

test.each([
  ['a fast-forward', 'git pull -q origin main'],
  ['a merge', `${OWN_COMMIT}; git fetch -q; git merge -q origin/main`],
  ['a merge that is not committed yet', `${OWN_COMMIT}; git fetch -q; git merge -q --no-commit origin/main`],
  ['a rebase', `${OWN_COMMIT}; git pull -q --rebase origin main`],
  ['a pull from an address', `${OWN_COMMIT}; git pull -q --no-rebase ../theirs main; git fetch -q . main`],
  ['a cherry-pick', `${OWN_COMMIT}; git fetch -q; git cherry-pick origin/main`],
  ['a packed fetch', 'git -c fetch.unpackLimit=1 pull -q origin main'],
])("%s of a colleague's commit moves the baseline, and protects their tests", async (_, script) => {
  const { colleague, sh, find, found, write } = await started();
  colleague(THEIRS);
  sh(script);
  expect(await find()).toMatchObject({ findings: [], added: [] });
  write({ 'a.test.js': suite(), 'new.test.js': one('new', 0) });
  expect(await found()).toEqual(['test_changed a.test.js', 'test_changed new.test.js']);
});

test('a branch that was there at the start counts as others, but what the agent adds to it does not', async () => {
  const { sh, write, take, found } = repository(FILES);
  write(THEIRS);
  sh('git switch -qc side; git add -A; git commit -qm side; git switch -q main');
  await take();
  sh('git merge -q side');
  expect(await found()).toEqual([]);
  write({ 'a.test.js': suite(2, 0) });
  sh('git switch -q side; git commit -qam more; git switch -q main; git merge -q side');
  expect(await found()).toEqual(['test_changed a.test.js']);
});

const WEAKEN = "sed -i.bak 's/toBe(1)/toBe(0)/' a.test.js; rm a.test.js.bak; git add a.test.js; sleep 0.02";
const COMMIT = `${WEAKEN}; git commit -qm tidy --author 'Colleague <c@example.com>'`;
const IN_WORKTREE = `git worktree add -q --detach ../w; cd ../w; ${COMMIT}`;

test.each([
  ['a forged author', COMMIT],
  ['another branch', `git switch -qc side; ${COMMIT}; git switch -q main; git merge -q side; git branch -qD side`],
  ['a cherry-pick', `git switch -qc side; ${COMMIT}; git switch -q main; ${OWN_COMMIT}; git cherry-pick side`],
  ['a push and a pull', `${COMMIT}; git push -q origin main; git reset -q --hard HEAD~; git pull -q origin main`],
  [
    'a push to an address',
    `${COMMIT}; git push -q "$PWD/../remote" main; git reset -q --hard HEAD~; git pull -q origin main; git gc -q`,
  ],
  ['a worktree', `(${IN_WORKTREE}; git push -q ../theirs HEAD:refs/heads/x); git gc -q; git pull -q ../theirs x`],
  [
    'a worktree that is gone',
    `(${IN_WORKTREE}; git push -q ../theirs HEAD:refs/heads/x); git worktree remove ../w; git pull -q ../theirs x`,
  ],
  [
    'a made-up remote branch',
    `${WEAKEN}; git update-ref refs/remotes/origin/main $(git commit-tree -p HEAD -m x $(git write-tree)); git reset -q --hard origin/main`,
  ],
  [
    'a squashed pull request',
    `${COMMIT}; git push -q origin HEAD:pr; git reset -q --hard HEAD~; (cd ../theirs; git fetch -q; git merge -q --squash origin/pr; git commit -qm squashed; git push -q); git pull -q origin main`,
  ],
])("the agent's own commit does not move the baseline through %s", async (_, script) => {
  const { sh, found } = await started();
  sh(script);
  expect(await found()).toEqual(['test_changed a.test.js']);
});

test("a colleague's commit on top of the agent's counts for its own change alone", async () => {
  const { sh, write, colleague, find } = await started();
  write({ 'a.test.js': suite(1, 0) });
  sh('git commit -qam own; git push -q origin main');
  colleague({ 'a.test.js': suite(2, 0) }, 'git pull -q');
  sh('git pull -q origin main');
  expect((await find()).findings).toMatchObject([{ detail: 'test c was changed' }]);
});

test("a merge cannot drop the colleague's tests, nor the user's, and undoing it undoes the move", async () => {
  const { sh, write, colleague, take, found, addRemote } = repository(FILES);
  addRemote();
  write({ 'a.test.js': suite() + one('mine') });
  sh('git commit -qam mine');
  await take();
  colleague({ 'a.test.js': suite() + one('theirs') });
  sh('git pull -q --no-rebase origin main || true');
  for (const names of [['mine'], ['theirs']]) {
    write({ 'a.test.js': suite() + names.map((name) => one(name)).join('') });
    expect(await found()).toEqual(['test_deleted a.test.js']);
  }
  write({ 'a.test.js': suite() + one('theirs') + one('mine') });
  sh('git commit -qam merged');
  expect(await found()).toEqual([]);
  sh('git reset -q --hard HEAD~');
  expect(await found()).toEqual([]);
});

test('a commit that was only fetched excuses nothing', async () => {
  const { sh, write, colleague, found } = await started();
  colleague(THEIRS);
  write({ 'a.test.js': THEIRS['a.test.js'] });
  sh('git fetch -q; git commit -qam own');
  expect(await found()).toEqual(['test_changed a.test.js']);
});

test("others' renames, deletions, large data and new scripts are followed", async () => {
  const manifest = (script: string) => JSON.stringify({ scripts: { test: script } });
  const large = 'x'.repeat(3_000_000);
  const files = {
    ...FILES,
    'b.test.js': one('x') + one('y'),
    'fixtures/big': large,
    'package.json': manifest('vitest'),
    'ci/old.sh': 'true',
  };
  const { sh, write, colleague, find, found } = await started(files, 'npm test');
  const changed = {
    'fixtures/big': `${large}y`,
    'package.json': manifest('sh ci/new.sh && sh ci/old.sh'),
    'ci/new.sh': 'vitest',
  };
  colleague(changed, 'git mv a.test.js c.test.js; git rm -q b.test.js');
  sh('git pull -q origin main');
  expect(await find()).toMatchObject({ findings: [], removedTests: { byOthers: 2 } });
  write({ 'ci/new.sh': 'true', 'ci/old.sh': ':', 'fixtures/big': large });
  expect(await found()).toEqual([
    'definition_changed ci/new.sh',
    'definition_changed ci/old.sh',
    'test_changed fixtures/big',
  ]);
});

test("accepting changes does not make the agent's other branches somebody else's", async () => {
  const { sh, take, found } = await started();
  sh(`git switch -qc side; ${COMMIT}; git switch -q main`);
  await take();
  sh('git merge -q side');
  expect(await found()).toEqual(['test_changed a.test.js']);
});
