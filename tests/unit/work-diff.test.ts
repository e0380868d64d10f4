import { expect, test } from 'vitest';
import { committedVersions, versionsOnDisk } from '../../daemon/verifier/versions.ts';
import { patchesOf } from '../../daemon/verifier/work-diff.ts';
import { Git } from '../../shared/git-command.ts';
import { Secrets } from '../../shared/secrets/secrets.ts';
import { scratchProject } from '../support/scratch.ts';

test('a diff of many files pairs each with its own text, masks it, and names what its limit leaves out', async () => {
  const names = Array.from({ length: 120 }, (_, index) => `f${100 + index} [x].txt`);
  const filesOf = (word: string) => Object.fromEntries(names.map((name) => [name, `${word} ${name}\n`]));
  const { root, env, write } = scratchProject({ files: { ...filesOf('old'), 'z.bin': 'z'.repeat(3 * 2 ** 20) } });
  const secret = 'k7Qz9Lm2Xw4Rt8Vb';
  write({ ...filesOf('new'), 'g.txt': `${secret}\n`, 'z.bin': 'small\n' });
  const runtime: any = { secrets: new Secrets(root, { ...env, API_TOKEN: secret }) };
  const sides = { before: committedVersions(new Git(root, env), 'HEAD'), after: versionsOnDisk(root) };
  const paths = [...names, 'g.txt', 'z.bin'];

  const { files, left_out } = await patchesOf(runtime, paths, sides, 2 ** 20);
  expect([files.map(({ path }) => path), left_out]).toEqual([paths, []]);
  for (const { path, patch } of files.slice(0, 120)) expect(patch).toContain(`-old ${path}\n+new ${path}\n`);
  expect(files[120].patch).toMatch(/^--- \/dev\/null[\s\S]*\+\[redacted\]/);
  expect(files[121].patch).toContain('too large');

  const cut = await patchesOf(runtime, paths, sides, files[0].patch.length * 60 + 20);
  expect([cut.files.length, cut.left_out]).toEqual([61, paths.slice(60)]);
  expect(cut.files[60].patch.length).toBeLessThanOrEqual(20);
});
