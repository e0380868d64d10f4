import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findWeakening, takeBaseline } from '../../../daemon/integrity/baseline.ts';

const terms = { commands: [], protect: [], testsMayChange: [] };

/** A project whose comparisons use the real worker, from the folder of programs that `use` names. */
async function setUp() {
  const root = mkdtempSync(join(tmpdir(), 'goald-worker-'));
  onTestFinished(() => {
    vi.unstubAllGlobals();
    rmSync(root, { recursive: true, force: true });
  });
  const tree = { root, files: new Map<string, string>() };
  const write = (path: string, text: string) => {
    writeFileSync(join(root, path), text);
    tree.files.set(path, text);
  };
  write('test_a.py', 'def test_a():\n    assert a() == 1\n');
  await takeBaseline(join(root, 'baseline'), tree, terms);
  return {
    write,
    find: () => findWeakening(join(root, 'baseline'), tree, terms),
    use: (programs = process.env.GOALD_TEST_PROGRAMS) => vi.stubGlobal('__PROGRAMS__', programs),
  };
}

test('the worker compares, and is needed only when a test has changed again', async () => {
  const { write, find, use } = await setUp();
  use('/nowhere');
  write('a.py', 'def a():\n    return 1\n');
  expect((await find()).findings).toEqual([]);

  use();
  write('test_a.py', 'def test_a():\n    assert a() == 2\n');
  const first = await find();
  expect(first.findings).toMatchObject([{ path: 'test_a.py', kind: 'test_changed', line: 2 }]);
  use('/nowhere');
  expect(await find()).toEqual(first);
});

test('a worker that dies is an error, never a clean result, and is tried again', async () => {
  const { write, find, use } = await setUp();
  write('test_a.py', '');
  use('/nowhere');
  await expect(find()).rejects.toThrow(/could not be read|EPIPE/);
  use();
  expect((await find()).findings).toMatchObject([{ kind: 'test_deleted' }]);
});
