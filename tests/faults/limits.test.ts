import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { connect } from 'node:net';
import { describe, expect, test } from 'vitest';
import { type BuiltProject, builtProject } from '../support/built.ts';
import { SAMPLE } from '../support/scratch.ts';
import { http } from '../support/socket.ts';
import { daemonsOf } from './rig.ts';

const MB = 2 ** 20;
const nested = (depth: number) => '['.repeat(depth) + ']'.repeat(depth);

/** Every program runs with a small heap. */
const capped = (files = {}) =>
  builtProject({ files: { ...SAMPLE, ...files }, env: { NODE_OPTIONS: '--max-old-space-size=96' } });

/** Buffers are outside the heap, so the peak of the whole process is looked at too. */
async function expectUnharmed(project: BuiltProject) {
  expect((await project.status()).daemon.running).toBe(true);
  expect(daemonsOf(project)).toHaveLength(1);
  const peakKb = /VmHWM:\s+(\d+)/.exec(fs.readFileSync(`/proc/${project.pid()}/status`, 'utf8'))?.[1];
  expect(Number(peakKb) / 1024).toBeLessThan(300);
}

/** Takes no room on the disk. */
function hugeFile(path: string, start = '') {
  fs.writeFileSync(path, start);
  fs.truncateSync(path, 8_000 * MB);
}

describe('requests', () => {
  test('past their limits are refused, and change nothing', async () => {
    const project = capped();
    const goal = await project.set();
    const note = (text: string) => `{"jsonrpc":"2.0","id":1,"method":"goal.note","params":{"text":${text}}}`;
    const answerTo = async (body: string) => JSON.parse((await http(project, '/rpc', body)).text);
    expect((await answerTo(note(`"${'x'.repeat(900_000)}"`))).error.message).toContain('8000');
    expect((await answerTo(note(nested(400_000)))).error.code).toBeLessThanOrEqual(-32_600);
    expect((await answerTo(`[${'1,'.repeat(400_000)}1]`)).error.code).toBe(-32_600);
    const criteria = Array.from({ length: 20_000 }, () => ({ description: 'x' }));
    expect((await project.rpc('goal.propose', { statement: 'Many', criteria })).error.message).toContain('at most 50');
    expect((await project.status()).goal).toEqual(goal);
    await expectUnharmed(project);
  });

  test.for([
    ['a body that claims 8 GB', `content-length: ${8_000 * MB}\r\n\r\n`],
    ['a chunked body with no end', `transfer-encoding: chunked\r\n\r\n${(4_000 * MB).toString(16)}\r\n`],
    ['a header with no end', 'x-long: '],
  ])('%s is cut off', async ([, head]) => {
    const project = capped();
    await project.set();
    const socket = connect(project.paths.socket).on('error', () => {});
    socket.resume().write(`POST /rpc HTTP/1.1\r\nhost: goald\r\ncontent-type: application/json\r\n${head}`);
    let sent = 0;
    for (const piece = Buffer.alloc(MB, 'x'); socket.writable && sent < 500; sent++) {
      await new Promise((resolve) => socket.write(piece, resolve));
    }
    socket.destroy();
    expect(sent).toBeLessThan(500);
    await expectUnharmed(project);
  });
});

describe('hook payloads', () => {
  test('that are large or deep never fail the hook or change the goal', async () => {
    const project = capped();
    await project.set();
    await project.startWork();
    const prompt = await project.hook('UserPromptSubmit', { prompt: 'clear '.repeat(MB) });
    expect(prompt).toMatchObject({ code: 0, hold: undefined, notice: undefined });
    expect((await project.stop({ last_assistant_message: 'done '.repeat(MB) })).hold).toContain('says broken');
    const head = '{"session_id":"worker","hook_event_name":"PreToolUse","tool_name":"Write","tool_input":';
    for (const input of [
      `${head}{"file_path":"a.json","content":${nested(MB / 4)}}}`,
      `${head}"${'x'.repeat(300 * MB)}"}`,
    ])
      expect((await project.run('goald-hook', ['claude'], { input })).code).toBe(0);
    expect((await project.status()).goal.status).toBe('active');
    await expectUnharmed(project);
  });
});

describe('files', () => {
  const SHAPES = [
    { shape: '8 GB', make: hugeFile, told: /over \d+ MB/ },
    { shape: 'nested deeply', make: (path: string) => fs.writeFileSync(path, nested(4 * MB)), told: /nested/ },
    { shape: 'very wide', make: (path: string) => fs.writeFileSync(path, `[${'[],'.repeat(5 * MB)}1]`), told: /lists/ },
    { shape: 'a named pipe', make: (path: string) => execFileSync('mkfifo', [path]), told: /not a plain file/ },
  ];

  test.for(SHAPES)('a goal file, a config or a context file that is $shape is refused', async ({ make, told }) => {
    const project = capped();
    await project.set();
    const refusal = { code: 2, err: expect.stringMatching(told) };
    make(`${project.home}/goal.json`);
    expect(await project.ctl('set', '--file', `${project.home}/goal.json`, '--replace', '--yes')).toMatchObject(
      refusal,
    );

    make(project.paths.config);
    expect(await project.ctl('set', 'Other', '--replace', '--yes')).toMatchObject(refusal);
    fs.rmSync(project.paths.config);

    make(`${project.home}/context.json`);
    fs.renameSync(`${project.home}/context.json`, `${project.paths.folder}/context.json`);
    const { goal, problems } = await project.status();
    expect(goal.status).toBe('active');
    expect(JSON.stringify([problems, project.logs()])).toMatch(told);
    await expectUnharmed(project);
  });

  test.for([
    { shape: '8 GB', make: (path: string) => hugeFile(path, '<testsuite>') },
    { shape: 'deep XML', make: (path: string) => fs.writeFileSync(path, '<testsuite>'.repeat(MB)) },
    { shape: 'deep JSON', make: (path: string) => fs.writeFileSync(path, nested(4 * MB)) },
    {
      shape: 'one endless value',
      make: (path: string) => fs.writeFileSync(path, `<testsuite a="${'x'.repeat(150 * MB)}`),
    },
  ])('a report that is $shape could not be checked', async ({ make }) => {
    const project = capped({ 'test.sh': '#!/bin/sh\nln -f "$HOME/report" report.xml\ntouch report.xml\n' });
    make(`${project.home}/report`);
    const criteria = [{ description: 'Passes', verify_command: './test.sh', verify_report: 'report.xml' }];
    await project.ctl('daemon', 'start');
    await project.rpc('goal.set', { statement: 'Fix', criteria });
    const { goal } = await project.until(({ evaluating }) => !evaluating);
    expect(goal.criteria[0].result.kind).toBe('unknown');
    expect((await project.ctl('report', 'report.xml')).code).toBe(2);
    await expectUnharmed(project);
  });

  test('a check that prints a gigabyte, and a test file of that size, are taken in their stride', async () => {
    const project = capped({ 'check.sh': '#!/bin/sh\nyes "a line of output" | head -c 1000000000\nexit 1\n' });
    project.write({ 'tests/data.test.js': '' });
    fs.truncateSync(`${project.root}/tests/data.test.js`, 1_000 * MB);
    const [{ result }] = (await project.set()).criteria;
    expect(result.kind).toBe('unmet');
    expect(fs.statSync(result.log).size).toBeLessThan(3 * MB);
    await expectUnharmed(project);
  });
});
