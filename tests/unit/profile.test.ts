import { expect, test } from 'vitest';
import { profileOfCommand } from '../../daemon/checks/profile/profile.ts';
import { folderWith } from '../support/folder-with.ts';

const FILES = {
  'package.json': JSON.stringify({
    scripts: {
      test: 'vitest run',
      lint: 'eslint . && prettier --check . && tsc --noEmit',
      fix: 'eslint --fix .',
      all: 'npm run lint && npm test',
      e2e: 'playwright test',
      pree2e: 'node scripts/seed.js',
      watch: 'jest --watchAll',
      loop: 'npm run loop',
    },
  }),
  Makefile: 'test: lint\n\tgo test ./...\nlint:\n\tgo vet ./...\ndb:\n\tdocker compose up -d\n\tgo test ./...\n',
  'plain.sh': '#!/bin/sh\nset -eu\ncd "$(dirname "$0")"\necho start >> "$HOME/log"\npython -m pytest -q || exit 1\n',
  'lock.sh': "#!/bin/sh\nmkdir lock\ntrap 'rmdir lock' EXIT\npytest\n",
  'generate.sh': '#!/bin/sh\necho new > a.test.js\nnode --test\n',
  'a.test.js': '',
};

test.each([
  ['npm test', true, true],
  ['npm run lint', true, false],
  ['npm run all', true, true],
  ['yarn vitest run', true, true],
  ['CI=1 timeout 60 npx --yes jest', true, true],
  ['uv run python -m pytest -q', true, true],
  ['node --test', true, true],
  ['node a.test.js', true, true],
  ['make test', true, true],
  ['./plain.sh', true, true],
  ['bash plain.sh', true, true],
  ['cargo fmt --check && cargo clippy', true, false],
  ['! git grep -q oldApi', true, false],
  ['pre-commit run', false, false],
  ['npm run fix', false, false],
  ['npm run lint -- --fix', false, false],
  ['npm test -- -u', false, true],
  ['npm run e2e', false, true],
  ['npm run missing', false, false],
  ['make db', false, true],
  ['./lock.sh', false, true],
  ['./generate.sh', false, true],
  ['black .', false, false],
  ['cargo run -- test', false, false],
  ['mvn clean deploy test', false, true],
  ['node migrate.js', false, false],
  ['git stash && npm test', false, true],
  ['npm test "', false, true],
])('%s: safe to interrupt %s, runs tests %s', (line, isSafeToInterrupt, runsTests) => {
  const tree = { root: folderWith(FILES), files: new Map(Object.keys(FILES).map((path) => [path, ''])) };
  expect(profileOfCommand(line, '', tree)).toMatchObject({ isSafeToInterrupt, runsTests });
});

test('a watcher is known through its script, and a script that calls itself comes to an end', () => {
  const tree = { root: folderWith(FILES), files: new Map(Object.keys(FILES).map((path) => [path, ''])) };
  expect(profileOfCommand('npm run watch', '', tree).isWatcher).toBe(true);
  expect(profileOfCommand('npm run loop', '', tree).isWatcher).toBe(false);
});
