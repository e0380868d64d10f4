import { expect, test } from 'vitest';
import { narrowedTo } from '../../daemon/verifier/new-tests/narrow.ts';
import { criterionSchema } from '../../shared/goal/schema.ts';
import { folderWith } from '../support/folder-with.ts';

const FILES = {
  'package.json': JSON.stringify({ scripts: { test: 'vitest run', all: 'tsc && vitest run' } }),
  'pkg/package.json': JSON.stringify({ name: 'kit', scripts: { test: 'jest' } }),
};

test.each([
  ['npm test', 'a.test.ts', 'npm test -- a.test.ts'],
  ['pnpm --filter kit test', 'pkg/src/a.test.ts', 'pnpm --filter kit test src/a.test.ts'],
  ['cd api && CI=1 uv run pytest -q', 'api/tests/test_a b.py', "cd api && CI=1 uv run pytest -q 'tests/test_a b.py'"],
  ['go test -race ./...', 'store/a_test.go', 'go test -race ./store'],
  ['cargo test', 'tests/refunds.rs', 'cargo test --test refunds'],
  ['cargo test', 'src/lib.rs', undefined],
  ['npm run all', 'a.test.ts', undefined],
  ['pytest tests/unit', 'tests/test_a.py', undefined],
  ['pytest', 'a.test.ts', undefined],
  ['make test', 'a.test.ts', undefined],
])('%s, for a new test in %s, becomes %s', (verify_command, file, narrowed) => {
  const tree = { root: folderWith(FILES), files: new Map(Object.keys(FILES).map((path) => [path, ''])) };
  const check = criterionSchema.parse({ id: 'c1', description: 'x', verify_command });
  expect(narrowedTo([file], check, tree)?.verify_command).toBe(narrowed);
});
