import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readImport as readWithNotes } from '../../../client/import/read.ts';
import { folderWith } from '../../support/folder-with.ts';

const PRD =
  '# Export\n## Goal\nShip the café.\n## Acceptance criteria\n- `npm test` passes\n- Looks right\n## Risks\n- Slow\n';
const readImport = async (path, options) => (await readWithNotes(path, options)).terms;
const read = (files, path = 'prd.md') => {
  const root = folderWith(files);
  return readImport(path, { root, cwd: root });
};
const numbered = (count, line) => Array.from({ length: count }, (_, index) => line(index));
const badInput = (message) => ({ kind: 'bad_input', message: expect.stringMatching(message) });

test('a file becomes the terms of a goal, with its path from the root', async () => {
  const root = folderWith({ 'docs/prd.md': PRD });
  expect(await readImport('prd.md', { root, cwd: join(root, 'docs') })).toEqual({
    statement: 'Ship the café.',
    brief: PRD.trim(),
    tasks: [],
    criteria: [{ description: '`npm test` passes', verify_command: 'npm test' }, { description: 'Looks right' }],
    constraints: [],
    risks: ['Slow'],
    open_questions: [],
    sources: [{ path: 'docs/prd.md', brief: 'Ship the café.' }],
  });
});

test.each(['utf8', 'utf16le'] as const)('%s with a byte order mark reads like a clean file', async (encoding) => {
  expect(await read({ 'prd.md': Buffer.from(`\uFEFF${PRD}`, encoding) })).toEqual(await read({ 'prd.md': PRD }));
});

test('a long objective is kept whole as the brief, and the statement ends with a sentence', async () => {
  const objective = 'This sentence is about the export. '.repeat(30).trim();
  const { statement, brief } = await read({ 'prd.md': `## Goal\n${objective}` });
  expect(brief).toContain(objective);
  expect(statement).toBe('This sentence is about the export. '.repeat(14).trim());
});

test('a folder merges its documents, leads with the PRD and skips what is generated', async () => {
  const imported = await read(
    {
      'README.md': '## Goal\nNot this.',
      'specs/PRD.MD': PRD,
      'specs/story.txt': 'Acceptance criteria:\n- looks right.\n- New\nRisks:\n- Slow',
      'specs/empty.md': '',
      'specs/logo.png': '\0',
      'node_modules/a/README.md': PRD,
      'generated/api.md': PRD,
    },
    '.',
  );
  expect(imported.statement).toBe('Ship the café.');
  expect(imported.sources.map(({ path }) => path)).toEqual(['README.md', 'specs/PRD.MD', 'specs/story.txt']);
  expect(imported.criteria.map(({ description }) => description)).toEqual(['`npm test` passes', 'Looks right', 'New']);
  expect(imported.risks).toEqual(['Slow']);
});

test('every criterion of a file is returned, however many, repeats too', async () => {
  const { criteria } = await read({ 'prd.md': `## Acceptance criteria\n${'- Builds\n'.repeat(60)}` });
  expect(criteria).toHaveLength(60);
});

test.each([
  ['missing', {}, 'prd.md', /prd.md does not exist/],
  ['empty', { 'prd.md': ' \n' }, 'prd.md', /is empty/],
  ['binary', { 'prd.md': 'PK\0\0' }, 'prd.md', /binary/],
  ['oversized', { 'prd.md': 'a'.repeat(300_000) }, 'prd.md', /too large.*256 KiB/],
  ['unsupported', { 'prd.pdf': '%PDF' }, 'prd.pdf', /unsupported/],
  ['outside the project', {}, '../prd.md', /outside the project/],
  ['a folder with no documents', { 'docs/a.png': '' }, 'docs', /no documents/],
  ['too many files', Object.fromEntries(numbered(26, (n) => [`d/${n}.md`, PRD])), 'd', /more than 25 documents/],
  [
    'too many risks',
    { 'prd.md': `## Risks\n${numbered(51, (n) => `- Risk ${n}`).join('\n')}` },
    'prd.md',
    /51 risks.*50/,
  ],
  ['a long item', { 'prd.md': `## Risks\n- ${'word '.repeat(500)}` }, 'prd.md', /limit is 2000/],
  ['deep nesting', { 'prd.md': `${'> '.repeat(5000)}a` }, 'prd.md', /too deeply/],
])('%s has its own error', async (_name, files, path, message) => {
  await expect(read(files, path)).rejects.toMatchObject(badInput(message));
});

test('a symlink out of the project is refused, named or found in a folder', async () => {
  const root = folderWith({ 'docs/a.md': PRD });
  symlinkSync(join(folderWith({ 'private.md': PRD }), 'private.md'), join(root, 'docs/link.md'));
  for (const path of ['docs/link.md', 'docs']) {
    await expect(readImport(path, { root, cwd: root })).rejects.toMatchObject(badInput(/docs\/link.md.*symlink/));
  }
});

test('symlinks within the project are read once, and one that cannot be followed says so', async () => {
  const root = folderWith({ 'docs/a.md': PRD });
  symlinkSync('a.md', join(root, 'docs/b.md'));
  symlinkSync('.', join(root, 'docs/again'));
  symlinkSync('loop.md', join(root, 'loop.md'));
  expect((await readImport('docs', { root, cwd: root })).sources).toHaveLength(1);
  await expect(readImport('loop.md', { root, cwd: root })).rejects.toMatchObject(badInput(/cannot be read/));
});
