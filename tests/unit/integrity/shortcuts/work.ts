import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { compare } from '../../../../daemon/integrity/compare/compare.ts';
import { roleOf } from '../../../../daemon/integrity/scope/conventions.ts';
import { findShortcuts } from '../../../../daemon/integrity/shortcuts/find.ts';

Object.assign(globalThis, { __PROGRAMS__: process.env.GOALD_TEST_PROGRAMS });

type Files = Record<string, string>;

/** The shortcuts in a change of `start`, as the worker finds them. */
export async function shortcuts(start: Files, edits: Files, more: object = {}) {
  const root = mkdtempSync(join(tmpdir(), 'goald-shortcuts-'));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const now = { ...start, ...edits };
  for (const [path, text] of Object.entries(now)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  const changed = Object.entries(edits).map(([path, text]) => ({ path, text, start: start[path], byOthers: [] }));
  const version = (text?: string) => (text === undefined ? undefined : { id: text, bytes: Buffer.from(text) });
  const tests = changed
    .filter(({ path }) => roleOf(path))
    .map(({ path, text, start }) => ({ path, aspects: ['tests'], before: version(start), after: version(text) }));
  const { newTests, doubtfulFiles } = await compare(tests as never, { root, unchangedPython: [] });
  return findShortcuts({
    root,
    changed,
    paths: Object.keys(now),
    newTests,
    doubtfulFiles,
    failedChecks: [],
    checkScripts: [],
    reports: [],
    unlisted: [],
    handMade: [],
    ...more,
  });
}

/** Each row puts its code where `§` stands in a file of the project. A row without a kind must give no finding. */
export function inserting(project: Files, rows: [code: string, kind?: string][], more: object = {}) {
  const [path, text] = Object.entries(project).find(([, each]) => each.includes('§')) as [string, string];
  test.each(rows.map(([code, kind]) => [kind ?? 'allows', code, kind] as const))(
    `${path}: %s: %s`,
    async (_, code, kind) => {
      const found = await shortcuts(
        { ...project, [path]: text.replace('§', '') },
        { [path]: text.replace('§', () => code) },
        more,
      );
      expect([...new Set(found.map((each) => each.kind))], JSON.stringify(found)).toEqual(kind ? [kind] : []);
    },
  );
}
