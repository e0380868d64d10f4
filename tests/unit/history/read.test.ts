import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { statisticsOf } from '../../../client/history/statistics.ts';
import { rowsOf } from '../../../daemon/graph/rows.ts';
import { goalSchema } from '../../../shared/goal/schema.ts';
import { historyKey, milestones, readHistory, summarizeGoals } from '../../../shared/project/history.ts';

const folder = mkdtempSync(`${tmpdir()}/goald-history-`);
afterAll(() => rmSync(folder, { recursive: true }));

function entry(seq: number, goal_id: string | null, action: string, goal?: object): any {
  return {
    seq,
    at: new Date(seq * 1000).toISOString(),
    goal_id,
    action,
    note: `note ${seq} é`,
    actor: { role: 'user', via: 'terminal', identified: 'a test', user: 'tester' },
    usage: goal_id ? { stops: seq, time_ms: seq * 10, tokens: seq * 100 } : undefined,
    goal: goal && goalSchema.parse({ id: goal_id, statement: `Goal ${goal_id}`, ...goal }),
  };
}

const line = (...args: Parameters<typeof entry>) => JSON.stringify(entry(...args));

function fileOf(text: string): string {
  writeFileSync(`${folder}/history.jsonl`, text);
  return `${folder}/history.jsonl`;
}

async function numbersIn(file: string, from?: number) {
  const numbers = [];
  for await (const { seq } of readHistory(file, { from })) numbers.push(seq);
  return numbers;
}

describe('reading the history', () => {
  const [one, two, three] = [1, 2, 3].map((seq) => line(seq, 'a', 'note')) as [string, string, string];

  test.each([
    ['a torn last line', `${one}\n${three}\n${two.slice(0, 50)}`],
    ['a torn line in the middle', `${one}\n${two.slice(0, 50)}\n${three}\n`],
    ['a torn line that the next was added to', `${one}\n${two.slice(0, 50)}${three}\n`],
    ['the zeros of a power cut', `${one}\n${'\0'.repeat(600_000)}${three}\n`],
    ['JSON that is no entry', `${one}\nnull\n{"seq":2}\n${two.replace('"note 2 é"', '7')}\n${three}\n`],
    ['a BOM, CRLF, blank lines and no last newline', `\ufeff${one}\r\n\r\n${three}`],
  ])('%s loses nothing else', async (_name, text) => {
    expect(await numbersIn(fileOf(text))).toEqual([1, 3]);
  });

  test('a line of thousands of torn entries loses nothing else', async () => {
    expect(await numbersIn(fileOf(`${one}\n${'{"seq":'.repeat(50_000)}\n${three}\n`))).toEqual([1, 3]);
  });

  test('a missing file is an empty history', async () => {
    expect(await numbersIn(`${folder}/none`)).toEqual([]);
  });

  test('starts at a byte offset, and keeps lines whole across chunks', async () => {
    const all = Array.from({ length: 3000 }, (_, index) => index + 1);
    const file = fileOf(all.map((seq) => `${line(seq, 'a', 'note')}\n`).join(''));
    expect(await numbersIn(file, Buffer.byteLength(one) + 1)).toEqual(all.slice(1));
  });

  test('a history keeps its key as it grows, and one that starts again gets another', async () => {
    const keyOf = (text: string) => historyKey({ id: 'project', history: fileOf(text) });
    expect(await keyOf(`${one}\n`)).toBe(await keyOf(`${one}\n${two}\n`));
    expect(await keyOf(`${one}\n`)).not.toBe(await keyOf(`${two}\n`));
    expect(await keyOf(one.slice(0, 20))).toBeUndefined();
  });
});

describe('summaries', () => {
  const proven = {
    status: 'achieved',
    achieved_at: '2025-01-01',
    ending: { how: 'proven', reason: 'ok', by: 'goald' },
  };
  const story = [
    entry(1, 'draft', 'drafted', {}),
    entry(2, 'a', 'set', {}),
    entry(3, 'a', 'achieved', proven),
    entry(4, 'a', 'replaced', proven),
    entry(5, 'b', 'set', {}),
    entry(6, 'b', 'replaced', {}),
    entry(7, 'c', 'set', { criteria: [{ id: 'c1', description: 'x' }], tasks: [{ id: 't1', description: 'y' }] }),
    entry(8, 'c', 'held'),
    entry(9, 'c', 'drafted', { statement: 'An edit from outside' }),
    entry(10, null, 'silenced'),
  ];

  test('a goal keeps its ending when it is replaced later, and a draft is no goal', async () => {
    expect(await summarizeGoals(story)).toMatchObject([
      { id: 'a', how: 'proven', reason: 'ok', ended_at: '2025-01-01' },
      { id: 'b', how: 'replaced', ended_at: story[5].at },
      { id: 'c', statement: 'Goal c', how: null, ended_at: null, holds: 8, active_ms: 80, tokens: 800 },
    ]);
  });

  test('rates count only the goals that ended', async () => {
    const holds = { median: 6, mean: 6, max: 8, total: 18 };
    expect(statisticsOf(await summarizeGoals(story))).toMatchObject({ ended: 2, live: 1, verified_rate: 0.5, holds });
    expect(statisticsOf([])).toMatchObject({ verified_rate: null, holds: { mean: 0 } });
  });

  test('parsing only the milestones gives the same summaries as parsing all', async () => {
    const actions = fc.constantFrom('set', 'held', 'note', 'task done', 'paused', 'drafted', 'cleared');
    const steps = fc.array(fc.tuple(fc.constantFrom('a', 'b'), actions, fc.constantFrom('', '', '', 'torn', 'joined')));
    const agrees = fc.asyncProperty(steps, async (rest) => {
      const lines = rest.map(([id, action, damage], index) => {
        const whole = line(index + 3, id, action, /held|note|task/.test(action) ? undefined : {});
        return damage ? whole.slice(0, 120) + (damage === 'torn' ? '\n' : '') : `${whole}\n`;
      });
      const file = fileOf(`${line(1, 'a', 'set', {})}\n${line(2, 'b', 'set', {})}\n${lines.join('')}`);
      expect(await summarizeGoals(readHistory(file, { select: milestones }))).toEqual(
        await summarizeGoals(readHistory(file)),
      );
    });
    const draftBehindTornLine = [
      ['b', 'task done', ''],
      ['b', 'note', 'joined'],
      ['b', 'drafted', ''],
    ];
    await fc.assert(agrees, { examples: [[draftBehindTornLine]] });
  });

  test('the graph gets a node for each goal, criterion, task and entry, and none for a draft', () => {
    const { goals, contents, progress } = rowsOf('p', story);
    expect(goals.map(({ key }) => key)).toEqual(['p/a', 'p/b', 'p/c']);
    expect(goals[2]?.properties).toMatchObject({ statement: 'Goal c', holds: 8n });
    expect(contents[2]).toMatchObject({ criteria: [{ key: 'p/c/c1' }], tasks: [{ key: 'p/c/t1' }] });
    expect(progress.map(({ goal }) => goal)).toEqual([
      null,
      'p/a',
      'p/a',
      'p/a',
      'p/b',
      'p/b',
      'p/c',
      'p/c',
      null,
      null,
    ]);
  });
});
