import { expect, test } from 'vitest';
import { compare } from '../../../daemon/integrity/compare/compare.ts';

Object.assign(globalThis, { __PROGRAMS__: process.env.GOALD_TEST_PROGRAMS });

test.each(["require('node:test').test", "require('node:test')"])('%s(…) is a new test', async (runner) => {
  const text = `${runner}('works', () => { assert.equal(run(1), 2); });`;
  const file = { path: 'a.test.js', aspects: ['tests'], after: { id: text, bytes: Buffer.from(text) } };
  const { newTests } = await compare([file] as never, { root: '/', unchangedPython: [] });
  expect(newTests).toMatchObject([{ path: 'a.test.js', name: 'works' }]);
});
