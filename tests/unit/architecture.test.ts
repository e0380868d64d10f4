import { build } from 'esbuild';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';

/** Every import that survives compilation, as [importer, imported]. Packages and built-ins keep their names. */
async function importsFrom(entryPoints: string[]) {
  const options = { bundle: true, write: false, metafile: true, outdir: 'unused', logLevel: 'silent' } as const;
  const { metafile } = await build({
    ...options,
    entryPoints,
    platform: 'node',
    packages: 'external',
    format: 'esm',
    splitting: true,
  });
  return Object.entries(metafile.inputs).flatMap(([from, { imports }]) =>
    imports.map(({ path, kind }) => ({ from, path, kind })),
  );
}

const MAY_IMPORT: Record<string, string[]> = {
  hooks: ['hooks', 'client', 'shared'],
  client: ['client', 'shared'],
  daemon: ['daemon', 'shared'],
  shared: ['shared'],
};

const folderOf = (path: string) => path.split('/')[0] ?? '';
const imports = await importsFrom(globSync('{hooks,client,daemon,shared}/**/*.ts', { ignore: '**/*.d.ts' }));

test('imports run hooks → client → shared ← daemon', () => {
  expect(imports.length).toBeGreaterThan(500);
  expect(
    imports.filter(
      ({ from, path }) => folderOf(path) in MAY_IMPORT && !MAY_IMPORT[folderOf(from)]?.includes(folderOf(path)),
    ),
  ).toEqual([]);
});

test('the goal model does no I/O', () => {
  const isImpure = (path: string) =>
    (path.startsWith('node:') && path !== 'node:path') || path.startsWith('shared/project/');
  expect(imports.filter(({ from, path }) => from.startsWith('shared/goal/') && isImpure(path))).toEqual([]);
});

test('a hook loads no library, and nothing of Node that is slow to load', async () => {
  const { metafile } = await build({
    entryPoints: ['hooks/goald-hook.ts'],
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
  const [output] = Object.values(metafile.outputs);
  const loaded = output?.imports.filter(({ kind }) => kind !== 'dynamic-import').map(({ path }) => path);
  expect([...new Set(loaded)].sort()).toEqual(['node:fs', 'node:path']);
  expect(Object.keys(output?.inputs ?? {}).filter((path) => path.includes('node_modules'))).toEqual([]);
});
