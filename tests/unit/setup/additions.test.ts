import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { describe, expect, test } from 'vitest';
import { isInPlace, type Labelled, put, takeOut } from '../../../shared/setup/additions.ts';
import { removeAt } from '../../../shared/setup/json-edit.ts';

const ITEMS: Labelled = {
  kind: 'json-items',
  file: 'a.json',
  at: ['x', 'y'],
  items: [{ a: 1 }, 'b'],
  isOurs: () => false,
};
const VALUE: Labelled = { kind: 'json-value', file: 'a.json', at: ['z', 'w'], value: { on: true } };
const BLOCK: Labelled = { kind: 'block', file: 'a.toml', content: '[servers.goald]\ncommand = "$& $1"' };

function strictly(text: string) {
  const errors: any[] = [];
  const value = parse(text, errors, { allowTrailingComma: true });
  expect(errors, text).toEqual([]);
  return value;
}

describe('JSON settings', () => {
  const gap = fc.constantFrom('', ' ', '\n  ', '\r\n\t', ' /* , ] */ ', ' // , }\n');
  const tokens = fc.constantFrom(
    '{ }',
    '{ "x" : { } }',
    '{ "x" : { "y" : [ ] } , }',
    '{ "x" : { "y" : [ 1 , "http://a" , ] , "k" : 2 } , "z" : { "w" : 0 } }',
    '{ "x" : 1 , "x" : { "y" : [ 1 ] } }',
  );
  const documents = fc
    .tuple(tokens, fc.array(gap, { minLength: 40, maxLength: 40 }))
    .map(([text, gaps]) => text.split(' ').reduce((all, token, index) => all + token + gaps[index], ''));
  const comments = (text: string) => text.match(/\/\* , \] \*\/|\/\/ , \}/g);

  test('however a file is laid out, additions go in and come out, and all else stays', () => {
    fc.assert(
      fc.property(documents, (original) => {
        const merged = [ITEMS, VALUE].reduce(put, original);
        expect(strictly(merged).x.y.slice(-2)).toEqual([{ a: 1 }, 'b']);
        expect(strictly(merged).z.w).toEqual({ on: true });
        const undone = [ITEMS, VALUE].reduce((text, addition) => takeOut(text, addition, original), merged);
        expect(strictly(undone)).toEqual(strictly(original));
        expect(comments(undone)).toEqual(comments(original));
      }),
      { numRuns: 300 },
    );
  });

  test.each([
    ['{"a":["x","y"]}', 1, '{"a":["x"]}'],
    ['{"a":["x","y"]}', 0, '{"a":["y"]}'],
    ['{"a":[ // why\n"x", "y"]}', 0, '{"a":[ // why\n "y"]}'],
    ['{"a":["x", // why\n"y"]}', 1, '{"a":["x" // why\n]}'],
  ])('removing from %j item %i leaves valid JSON', (text, index, left) => {
    expect(removeAt(text, ['a', index])).toBe(left);
  });

  test('a value that the user has changed since stays', () => {
    expect(takeOut('{"z":{"w":5}}', VALUE, '')).toBe('{"z":{"w":5}}');
  });
});

describe('a block', () => {
  test.each(['', 'a = 1\n', 'a = 1\r\n'])('goes into %j and comes out again', (original) => {
    const merged = put(original, BLOCK);
    expect(isInPlace(merged, BLOCK)).toBe(true);
    expect(put(merged, BLOCK)).toBe(merged);
    expect(takeOut(`${merged}[later]\n`, BLOCK, original)).toBe(`${original}[later]\n`);
  });

  test.each([
    ['a = ', 'it cannot be read'],
    ['[servers.goald]\n', "a key that goald's settings need"],
    ['# >>> goald >>>\na = 1', 'is missing from it'],
  ])('is refused by %j', (text, message) => {
    expect(() => put(text, BLOCK)).toThrow(message);
  });
});
