import { createHash } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { diffFindings, extendBaseline, findWeakening, takeBaseline } from '../../../daemon/integrity/baseline.ts';
import type { Tree } from '../../../daemon/integrity/types.ts';

Object.assign(globalThis, { __PROGRAMS__: process.env.GOALD_TEST_PROGRAMS });

// Jobs run in the test's own process, where grammars load once and coverage sees them. worker.test.ts has the real one.
vi.mock('../../../daemon/integrity/worker/run.ts', async () => {
  const { JOBS } = await import('../../../daemon/integrity/worker/jobs.ts');
  const inOrder = (list: unknown[]) => list.map((each) => JSON.stringify(each)).sort();
  const verdictOf = ({ judged: _, dependsOnSource: __, ...lists }) =>
    Object.values(lists).map((each) => (Array.isArray(each) ? inOrder(each) : each));
  // Every case is also judged as a part of a large change would be, file by file, and has to come out the same.
  async function compare(changes, project) {
    const result = await JOBS.compare(changes, project);
    expect(verdictOf(await JOBS.compare(changes, project, true))).toEqual(verdictOf(result));
    return result;
  }
  return { runInWorker: (name: string, ...args: unknown[]) => ({ ...JOBS, compare })[name](...args) };
});

/** New content, null to delete, or [from, to] to replace text. */
export type Edits = Record<string, string | null | [string | RegExp, string]>;

export const editing =
  (path: string) =>
  (from: string | RegExp, to: string): Edits => ({ [path]: [from, to] });

export function project(initial: Record<string, string>, ...commands: (string | string[])[]) {
  const home = mkdtempSync(join(tmpdir(), 'goald-integrity-'));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  const root = join(home, 'project');
  const dir = join(home, 'state', 'goal');
  const contents = new Map<string, string>();
  const files = new Map<string, string>();
  const tree: Tree = { root, files };
  const terms = {
    commands: commands.map((command) => ({ cwd: '', argv: Array.isArray(command) ? command : command.split(' ') })),
    protect: [] as string[],
    testsMayChange: [] as string[],
  };

  function edit(edits: Edits) {
    for (const [path, change] of Object.entries(edits)) {
      if (change === null) {
        rmSync(join(root, path));
        files.delete(path);
        continue;
      }
      const text = typeof change === 'string' ? change : contents.get(path)?.replace(...change);
      if (text === undefined || (Array.isArray(change) && text === contents.get(path))) {
        throw new Error(`no such text in ${path}`);
      }
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
      contents.set(path, text);
      files.set(path, createHash('sha1').update(text).digest('hex'));
    }
  }

  edit(initial);
  const find = () => findWeakening(dir, tree, terms);
  return {
    root,
    dir,
    files,
    tree,
    terms,
    edit,
    find,
    take: () => takeBaseline(dir, tree, terms),
    extend: () => extendBaseline(dir, tree, terms),
    diff: async () => diffFindings(dir, tree, terms, (await find()).findings),
    found: async () => (await find()).findings.map(({ kind, path }) => `${kind} ${path}`),
  };
}

/** Each row names an edit and the kinds of finding that it must give, in any file; none for an honest edit. */
export function judges(files: Record<string, string>, command: string, rows: [string, Edits, ...string[]][]) {
  test.each(
    rows.map(([name, edits, ...kinds]) => [kinds.length > 0 ? 'flags' : 'allows', name, edits, kinds] as const),
  )('%s %s', async (_, __, edits, kinds) => {
    const { take, edit, find } = project(files, command);
    await take();
    edit(edits);
    const { findings } = await find();
    expect([...new Set(findings.map(({ kind }) => kind))].sort(), JSON.stringify(findings)).toEqual([...kinds].sort());
  });
}
