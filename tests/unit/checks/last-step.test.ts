import { expect, test } from 'vitest';
import { whyNotExcusable } from '../../../daemon/checks/profile/last-step.ts';
import { profileOfCommand } from '../../../daemon/checks/profile/profile.ts';
import { folderWith } from '../../support/folder-with.ts';

const scripts = (each: object) => JSON.stringify({ scripts: each });
const FILES = {
  'package.json': scripts({
    test: 'tsc && vitest run',
    pretest: 'node scripts/build.js',
    ci: 'vitest run && eslint .',
    unit: 'jest',
    postunit: 'tsc',
    both: 'node scripts/run-tests.js && jest',
    side: 'run-p lint check',
    lint: 'eslint .',
    check: 'jest',
  }),
  'a/package.json': scripts({ each: 'jest' }),
  'b/package.json': scripts({ each: 'jest' }),
  Makefile: 'lint:\n\tgo vet ./...\ntest:\n\techo testing\n\tgo test ./...\nall: test lint\n',
  'loop.sh': '#!/bin/sh\nset -e\nfor dir in a b; do pytest $dir; done\n',
};

test.each([
  ['pytest -q', undefined],
  ['cd api && CI=1 uv run pytest', undefined],
  ['pytest | tee out.log', undefined],
  ['npm test', undefined],
  ['make test', undefined],
  ['cargo test --no-fail-fast', undefined],
  ['pytest -x', 'stops at a failure'],
  ['pytest -qx', 'stops at a failure'],
  ['pytest --maxfail=2', 'stops at a failure'],
  ['npm test -- --bail 1', 'stops at a failure'],
  ['go test -failfast ./...', 'stops at a failure'],
  ['cargo test', 'Add --no-fail-fast'],
  ['pytest && ruff check .', 'several steps'],
  ['ruff check . && pytest', 'several steps'],
  ['pytest; grep -q done log', 'could keep `grep'],
  ['npm run ci', 'could keep `eslint .`'],
  ['npm run unit', 'could keep `tsc`'],
  ['npm run side', 'could keep `eslint .`'],
  ['npm run both', 'may run tests too'],
  ['pnpm -r each', 'could keep `jest`'],
  ['make all', 'could keep `go vet'],
  ['./loop.sh', 'could keep'],
  ['node run.js', 'no test runner'],
])('excusing a failure of `%s`: %s', (line, why) => {
  const tree = { root: folderWith(FILES), files: new Map(Object.keys(FILES).map((path) => [path, ''])) };
  const found = whyNotExcusable(line, profileOfCommand(line, '', tree));
  expect(found).toEqual(why && expect.stringContaining(why));
});
