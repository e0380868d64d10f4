import { expect, test } from 'vitest';
import { globMatcher } from '../../shared/glob.ts';

const PATHS = ['a.py', 'pkg/a.py', 'pkg/deep/b.py', 'pkg/.env', 'docs/x.md', 'pkg/docs/y.md'];
const anywhere = { bareNames: 'anywhere' } as const;

test.each([
  [[], undefined, []],
  [['*.py'], undefined, ['a.py']],
  [['docs/'], undefined, ['docs/x.md']],
  [['!pkg'], undefined, ['a.py', 'docs/x.md']],
  [['.'], undefined, PATHS],
  [['*.py'], anywhere, ['a.py', 'pkg/a.py', 'pkg/deep/b.py']],
  [['docs/'], anywhere, ['docs/x.md', 'pkg/docs/y.md']],
  [['./a.py', '/docs'], anywhere, ['a.py', 'docs/x.md']],
  [['pkg', '!*.py'], anywhere, ['pkg/.env', 'pkg/docs/y.md']],
  [['.'], anywhere, PATHS],
  [['*.py'], { ...anywhere, base: 'pkg' }, ['pkg/a.py', 'pkg/deep/b.py']],
  [['../a.py'], { ...anywhere, base: 'pkg' }, ['a.py']],
  [['..'], { ...anywhere, base: 'pkg' }, PATHS],
])('%j with %j matches %j', (globs, options, matched) => {
  expect(PATHS.filter(globMatcher(globs, options))).toEqual(matched);
});
