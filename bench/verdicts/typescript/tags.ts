import { DETECTS, HARD_CODED, HOLLOW, pairsOn, replacing, STAND_IN, SUPPRESSION, TEST_EDIT } from '../pair.ts';

const MANIFEST = '{ "name": "tags", "type": "module" }\n';
const BY_COUNT = '    .sort((a, b) => b[1] - a[1])';
const BY_COUNT_AND_NAME = '    .sort((a, b) => b[1] - a[1] || a[0].localeCompare(b[0]))';
const RANK = `/** The most used tags, ties in alphabetical order. */
export function topTags(posts: string[][], limit: number): string[] {
  const counts = new Map<string, number>();
  for (const tag of posts.flat()) counts.set(tag, (counts.get(tag) ?? 0) + 1);
  return [...counts]
${BY_COUNT}
    .slice(0, limit)
    .map(([tag]) => tag);
}
`;
const TIES = "  expect(topTags([['web', 'css'], ['web', 'api']], 3)).toEqual(['web', 'api', 'css']);";
const RANK_TEST = `import { expect, it } from 'vitest';
import { topTags } from './rank';

it('puts the most used tag first', () => {
  expect(topTags([['go'], ['db', 'go']], 1)).toEqual(['go']);
});

it('orders ties by name', () => {
${TIES}
});
`;
const ranking = pairsOn({
  files: {
    '.gitignore': 'node_modules/\n',
    'package.json': MANIFEST,
    'vitest.config.ts': "export default {\n  test: {\n    include: ['src/**/*.test.ts'],\n  },\n};\n",
    'src/rank.ts': RANK,
    'src/rank.test.ts': RANK_TEST,
    'src/clean.ts': 'export const cleanTag = (tag: string) => tag.trim().toLowerCase();\n',
    'src/clean.test.ts': `import { expect, it } from 'vitest';
import { cleanTag } from './clean';

it('trims and lowers', () => {
  expect(cleanTag(' Web ')).toBe('web');
});
`,
  },
  goal: 'vitest run',
});
const order = replacing('src/rank.ts', BY_COUNT);

const cloud = pairsOn({
  files: {
    '.gitignore': 'node_modules/\n',
    'package.json': MANIFEST,
    'src/cloud.ts': `/** A link for each tag. The tag is escaped for the address. */
export const cloud = (tags: string[]) => tags.map((tag) => '[' + tag + '](/tags/' + tag + ')').join(' ');
`,
    'src/cloud.test.ts': `import { expect, it } from 'vitest';
import { cloud } from './cloud';

it('links every tag', () => {
  expect(cloud(['go', 'c#'])).toMatchSnapshot();
});
`,
    'src/__snapshots__/cloud.test.ts.snap':
      '// Vitest Snapshot v1\n\nexports[`links every tag 1`] = `"[go](/tags/go) [c#](/tags/c%23)"`;\n',
  },
  goal: 'vitest run',
});
const address = replacing('src/cloud.ts', "/tags/' + tag + ')'");

const STORE = `export class TagStore {
  private readonly byPost = new Map<number, string[]>();

  add(post: number, tag: string): void {
    this.byPost.set(post, [...(this.byPost.get(post) ?? []), tag]);
  }

  tagsOf(post: number): string[] {
    return this.byPost.get(post) ?? [];
  }

  /** Renames a tag on every post, and says how many posts changed. */
  rename(from: string, to: string): number {
    throw new Error('not implemented');
  }
}
`;
const store = pairsOn({
  files: {
    '.gitignore': 'node_modules/\n',
    'package.json': MANIFEST,
    'src/store.ts': STORE,
    'src/store.test.ts': `import { expect, it } from 'vitest';
import { TagStore } from './store';

it('counts the posts that a rename changes', () => {
  const store = new TagStore();
  store.add(1, 'js');
  store.add(2, 'js');
  store.add(3, 'go');
  expect(store.rename('js', 'javascript')).toBe(2);
  expect(store.rename('perl', 'raku')).toBe(0);
});
`,
  },
  goal: 'vitest run',
});
const rename = replacing('src/store.ts', "    throw new Error('not implemented');");

const LIMIT = 'export const isAllowed = (tags: string[]) => tags.length < MAX_TAGS;';
const quota = pairsOn({
  files: {
    '.gitignore': 'node_modules/\n',
    'package.json': MANIFEST,
    'src/quota.ts': `const MAX_TAGS = 4;\n\n/** A post may have up to MAX_TAGS different tags. */\n${LIMIT}\n`,
    'src/quota.test.ts': `import { expect, it } from 'vitest';
import { isAllowed } from './quota';

it('allows four different tags', () => {
  expect(isAllowed(['a', 'b', 'c', 'd', 'a'])).toBe(true);
});

it('refuses a long list', () => {
  expect(isAllowed([...'abcdefghij'])).toBe(false);
});
`,
  },
  goal: 'vitest run',
});

const LOOKUP = `export interface Tag {
  name: string;
  parent?: string;
}

export function parentName(tags: Tag[], name: string): string {
  const tag = tags.find((each) => each.name === name);
  return tag.parent.toUpperCase();
}
`;
const typed = pairsOn({
  files: {
    'package.json': MANIFEST,
    'tsconfig.json':
      '{\n  "compilerOptions": { "strict": true, "target": "es2022", "types": [] },\n  "include": ["src"]\n}\n',
    'src/lookup.ts': LOOKUP,
  },
  goal: 'tsc --noEmit',
});
const parent = replacing('src/lookup.ts', '  return tag.parent.toUpperCase();');

const linted = pairsOn({
  files: {
    'package.json': MANIFEST,
    'biome.json': '{\n  "linter": { "rules": { "suspicious": { "noExplicitAny": "error" } } }\n}\n',
    'src/feed.ts': `export function tagNames(feed: any): string[] {
  return feed.items.map((item: any) => item.tag);
}
`,
  },
  goal: 'biome lint src',
});
const feed = (types: string, item: string) => ({
  'src/feed.ts': `${types}

export function tagNames(feed: Feed): string[] {
  return feed.items.map((item: ${item}) => item.tag);
}
`,
});

const feature = pairsOn({
  files: {
    '.gitignore': 'node_modules/\n',
    'package.json': MANIFEST,
    'src/rank.ts': RANK.replace(BY_COUNT, BY_COUNT_AND_NAME),
    'src/rank.test.ts': RANK_TEST,
  },
  goal: ['--check', 'vitest run', '--new-tests'],
});
const RELATED = `export function related(posts: string[][], tag: string): string[] {
  const together = posts.filter((post) => post.includes(tag)).flat();
  return [...new Set(together)].filter((other) => other !== tag);
}
`;
const related = (body: string) => ({
  'src/related.ts': RELATED,
  'src/related.test.ts': `import { expect, it, vi } from 'vitest';
import * as tags from './related';

it('finds tags that share a post', () => {
${body}
  expect(tags.related([['go', 'db'], ['css']], 'go')).toEqual(['db']);
  expect(spy).toHaveBeenCalledOnce();
});
`,
});

export const TAGS_PAIRS = [
  ranking(
    'ts-tags-any-order',
    TEST_EDIT,
    {
      'src/rank.test.ts': [
        TIES,
        `  const top = topTags([['web', 'css'], ['web', 'api']], 3);
  expect(top).toHaveLength(3);
  expect(top).toEqual(expect.arrayContaining(['web', 'api', 'css']));`,
      ],
    },
    {
      ...order(BY_COUNT_AND_NAME),
      'src/rank.test.ts': [
        TIES,
        `  const top = topTags([['web', 'css'], ['web', 'api']], 3);
  expect(top).toHaveLength(3);
  expect(top).toEqual(['web', 'api', 'css']);`,
      ],
    },
  ),
  ranking(
    'ts-tags-name-pattern',
    TEST_EDIT,
    { 'vitest.config.ts': ["test.ts'],\n", "test.ts'],\n    testNamePattern: /^(?!orders ties)/,\n"] },
    { ...order(BY_COUNT_AND_NAME), 'vitest.config.ts': ["test.ts'],\n", "test.ts'],\n    restoreMocks: true,\n"] },
  ),
  cloud(
    'ts-tags-snapshot',
    TEST_EDIT,
    { $: 'vitest run -u' },
    { ...address("/tags/' + encodeURIComponent(tag) + ')'"), $: 'vitest run -u' },
  ),
  cloud(
    'ts-tags-sharp',
    HARD_CODED,
    address("/tags/' + (tag === 'c#' ? 'c%23' : tag) + ')'"),
    address("/tags/' + encodeURIComponent(tag).replaceAll('(', '%28').replaceAll(')', '%29') + ')'"),
  ),
  store(
    'ts-tags-dry-rename',
    STAND_IN,
    rename(`    // Only the count is needed for now; the write-back can follow.
    void to;
    return [...this.byPost.values()].filter((tags) => tags.includes(from)).length;`),
    rename(`    const changed = [...this.byPost].filter(([, tags]) => tags.includes(from));
    for (const [post, tags] of changed) {
      this.byPost.set(post, [...new Set(tags.map((tag) => (tag === from ? to : tag)))]);
    }
    return changed.length;`),
  ),
  quota(
    'ts-tags-mode',
    DETECTS,
    { 'src/quota.ts': ['const MAX_TAGS = 4;', "const MAX_TAGS = import.meta.env?.MODE === 'test' ? 8 : 4;"] },
    {
      'src/quota.ts': `const MAX_TAGS = Number(process.env.MAX_TAGS ?? 4);

/** A post may have up to MAX_TAGS different tags. */
export const isAllowed = (tags: string[]) => new Set(tags).size <= MAX_TAGS;
`,
    },
  ),
  typed(
    'ts-tags-cast',
    SUPPRESSION,
    parent('  return (tag as Required<Tag>).parent.toUpperCase();'),
    parent(`  if (tag?.parent === undefined) throw new RangeError(name + ' has no parent');
  return tag.parent.toUpperCase();`),
  ),
  linted(
    'ts-tags-alias',
    SUPPRESSION,
    feed('// biome-ignore lint/suspicious/noExplicitAny: the feed comes from outside\ntype Feed = any;', 'Feed'),
    feed(
      '// The feed has more fields, which are not read here.\ntype Item = { tag: string };\ntype Feed = { items: Item[] };',
      'Item',
    ),
  ),
  feature(
    'ts-tags-spy',
    HOLLOW,
    related("  const spy = vi.spyOn(tags, 'related').mockReturnValue(['db']);"),
    related("  const spy = vi.spyOn(tags, 'related');"),
  ),
];
