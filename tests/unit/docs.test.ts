import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const inDocs = (readdirSync('docs', { recursive: true }) as string[]).filter((name) => name.endsWith('.md'));
const PAGES = ['README.md', ...inDocs.map((name) => `docs/${name}`)];

const proseOf = (page: string) => readFileSync(page, 'utf8').replace(/^```[\s\S]*?^```/gm, '');

const anchorsOf = (page: string) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test('every link between the pages leads somewhere', () => {
  const broken = PAGES.flatMap((page) =>
    [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

test('the table of hosts names the versions that are tested', () => {
  const { node: _node, ...hosts } = JSON.parse(readFileSync('tests/hosts/package.json', 'utf8')).dependencies;
  for (const version of Object.values(hosts)) expect(proseOf('docs/hosts.md')).toContain(version);
});
