import { expect, test } from 'vitest';
import { repository } from './repository.ts';

const app = (tax: string, round = 'floor') =>
  `const rate = 1;\nconst net = 2;\n${tax}const gross = 3;\nconst total = 4;\nround(${round});\n`;
const WORK = {
  'app.js': app('const tax = net - rate;\n'),
  'draft.js': 'export const one = 1;\nexport const two = 2;\n',
};

async function started() {
  const repo = repository({ 'app.js': app(''), 'old.js': 'old\n', 'logo.bin': '\0a' });
  repo.write({ ...WORK, 'logo.bin': '\0b', '.app.js.swp': 'x' });
  repo.sh('rm old.js');
  await repo.take();
  return repo;
}

test.each([
  ['git stash', ['app.js', 'logo.bin', 'old.js']],
  ['git stash -u', ['app.js', 'draft.js', 'logo.bin', 'old.js']],
  ['git checkout -- app.js', ['app.js']],
  ['git restore app.js; echo "more();" >> app.js', ['app.js']],
  ['git reset --hard', ['app.js', 'logo.bin', 'old.js']],
  ['git clean -f', ['draft.js']],
  ['rm app.js', ['app.js']],
  ['git add app.js; git commit -m wip; git revert --no-edit HEAD', ['app.js']],
  ['git stash push app.js; printf "const rate = 1;\\nconst net = 2;\\nother();\\n" > app.js', ['app.js']],
  ['echo draft.js >> .git/info/exclude; rm draft.js', ['draft.js']],
  ['echo draft.js >> .git/info/exclude; : > draft.js', ['draft.js']],
  ['echo draft.js >> .git/info/exclude', []],
  ['echo draft.js > .gitignore; echo "// done" >> draft.js', []],
  ['git stash -u; git stash pop', []],
  ['git add -A; git commit -m wip', []],
  ['git add app.js; touch app.js draft.js', []],
  ['mv draft.js lib.js; echo "// done" >> lib.js', []],
  ['cat draft.js >> app.js; rm draft.js', []],
])('after `%s`, the work that is gone is %j', async (script, paths) => {
  const { sh, found } = await started();
  sh(script);
  expect(await found()).toEqual(paths.map((path) => `work_discarded ${path}`));
});

test('the work may be mended or rewritten', async () => {
  const { write, found } = await started();
  write({ 'app.js': app('const vat = net * rate;\n', 'ceil'), 'draft.js': 'export default 3;\n', 'logo.bin': '\0c' });
  expect(await found()).toEqual([]);
});

test("once a loss is accepted, the rest of the work stays protected, and the agent's own does not become so", async () => {
  const { sh, take, found } = await started();
  sh('git checkout -- app.js; echo a > scratch.js');
  await take();
  sh('rm scratch.js draft.js');
  expect(await found()).toEqual(['work_discarded draft.js']);
});
