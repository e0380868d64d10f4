import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';

/** Every import of the source, type imports and lazy ones included. Packages and built-ins keep their names. */
const imports = globSync('{hooks,client,daemon,shared}/**/*.{ts,tsx}').flatMap((from) =>
  [...readFileSync(from, 'utf8').matchAll(/(?:\bfrom |^import |\bimport\()'([^']+)'/gm)].map(([, name]) => ({
    from,
    path: name.startsWith('.') ? join(dirname(from), name) : name,
  })),
);

const MAY_IMPORT: Record<string, string[]> = {
  hooks: ['hooks', 'client', 'shared'],
  client: ['client', 'shared'],
  daemon: ['daemon', 'shared'],
  shared: ['shared'],
};

const folderOf = (path: string) => path.split('/')[0] ?? '';

test('imports run hooks → client → shared ← daemon', () => {
  expect(imports.length).toBeGreaterThan(500);
  expect(
    imports.filter(
      ({ from, path }) => folderOf(path) in MAY_IMPORT && !MAY_IMPORT[folderOf(from)]?.includes(folderOf(path)),
    ),
  ).toEqual([]);
});

/** The table in docs/architecture.md. A part imports only parts of lower layers. */
const LAYERS: Record<string, number> = {
  runtime: 0,
  hosts: 0,
  store: 1,
  workspace: 1,
  integrity: 1,
  checks: 2,
  verifier: 3,
  goals: 4,
  sessions: 4,
  server: 5,
};
const SUBSCRIBERS = ['alarm', 'telemetry', 'graph', 'dashboard', 'setup'];
const ENTRY_FILES = ['goald.ts', 'main.ts'];

const partOf = (path: string) => path.split('/')[1];
const betweenParts = imports
  .filter(({ from, path }) => folderOf(from) === 'daemon' && folderOf(path) === 'daemon')
  .filter(({ from, path }) => partOf(from) !== partOf(path) && !ENTRY_FILES.includes(partOf(from)));

test('every part of the daemon has its place in the layer table', () => {
  const parts = new Set(imports.filter(({ from }) => folderOf(from) === 'daemon').map(({ from }) => partOf(from)));
  expect([...parts].sort()).toEqual([...Object.keys(LAYERS), ...SUBSCRIBERS, ...ENTRY_FILES].sort());
});

test('inside the daemon, imports run down the layers, and nothing below imports a subscriber', () => {
  const isAllowed = (from: string, to: string) =>
    SUBSCRIBERS.includes(from) ? to in LAYERS || SUBSCRIBERS.includes(to) : LAYERS[to] < LAYERS[from];
  expect(betweenParts.length).toBeGreaterThan(100);
  expect(betweenParts.filter(({ from, path }) => !isAllowed(partOf(from), partOf(path)))).toEqual([]);
});

test('the server is given its handlers, and imports none', () => {
  const isHandler = (path: string) => ['goals', 'sessions'].includes(partOf(path));
  expect(betweenParts.filter(({ path }) => isHandler(path))).toEqual([]);
});

test('no file is part of an import cycle', () => {
  const cycles: string[][] = [];
  const finished = new Set<string>();
  function visit(file: string, trail: string[]): void {
    if (trail.includes(file)) cycles.push([...trail.slice(trail.indexOf(file)), file]);
    if (trail.includes(file) || finished.has(file)) return;
    for (const { path } of imports.filter(({ from }) => from === file)) visit(path, [...trail, file]);
    finished.add(file);
  }
  for (const { from } of imports) visit(from, []);
  expect(cycles).toEqual([]);
});

test('the goal model does no I/O', () => {
  const isImpure = (path: string) =>
    (path.startsWith('node:') && path !== 'node:path') || path.startsWith('shared/project/');
  expect(imports.filter(({ from, path }) => from.startsWith('shared/goal/') && isImpure(path))).toEqual([]);
});

test('a hook loads no library, and nothing of Node that is slow to load', async () => {
  const { metafile } = await build({
    entryPoints: globSync('hooks/*/hook.ts'),
    bundle: true,
    write: false,
    metafile: true,
    platform: 'node',
    outdir: 'unused',
    plugins: [
      {
        name: 'eager only',
        setup: ({ onResolve }) =>
          onResolve({ filter: /./ }, ({ kind }) => (kind === 'dynamic-import' ? { external: true } : undefined)),
      },
    ],
  });
  const outputs = Object.values(metafile.outputs).filter(({ entryPoint }) => entryPoint?.startsWith('hooks/'));
  expect(outputs).toHaveLength(4);
  for (const { imports, inputs } of outputs) {
    const loaded = imports.filter(({ kind }) => kind !== 'dynamic-import').map(({ path }) => path);
    expect([...new Set(loaded)].sort()).toEqual(['node:fs', 'node:path']);
    expect(Object.keys(inputs).filter((path) => path.includes('node_modules'))).toEqual([]);
  }
});
