import { build } from 'esbuild';
import { expect, test } from 'vitest';

test.each([
  'client/goalctl.ts',
  'client/commands/status.ts',
  'client/commands/slash.ts',
  'client/connection/from-files.ts',
])('%s does not load the shell parser', async (entry) => {
  const { metafile } = await build({
    entryPoints: [entry],
    bundle: true,
    write: false,
    metafile: true,
    platform: 'node',
    plugins: [
      {
        name: 'eager only',
        setup: ({ onResolve }) =>
          onResolve({ filter: /./ }, ({ kind }) => (kind === 'dynamic-import' ? { external: true } : undefined)),
      },
    ],
  });
  expect(Object.keys(metafile.inputs).filter((path) => path.includes('unbash'))).toEqual([]);
});
