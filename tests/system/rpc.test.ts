import { once } from 'node:events';
import { statSync } from 'node:fs';
import { get } from 'node:http';
import { describe, expect, test } from 'vitest';
import { methods } from '../../shared/rpc/methods.ts';
import { openProject } from '../support/project.ts';
import { http } from '../support/socket.ts';

describe('JSON-RPC 2.0', () => {
  const call = (fields: object) => JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'goal.status', ...fields });

  test.each([
    ['malformed JSON', '{"jsonrpc"', -32700, null],
    ['no body', '', -32700, null],
    ['null', 'null', -32600, null],
    ['a number', '0', -32600, null],
    ['an empty batch', '[]', -32600, null],
    ['another version', call({ jsonrpc: '1.0' }), -32600, 1],
    ['a method that is no string', call({ method: 1 }), -32600, 1],
    ['an object as id', call({ id: {} }), -32600, null],
    ['a string as params', call({ params: 'x' }), -32600, 1],
    ['an unknown method', call({ method: 'constructor' }), -32601, 1],
    ['positional params', call({ params: ['x'] }), -32602, 1],
    ['an unknown param', call({ params: { sesion: 'x' } }), -32602, 1],
    ['a param of the wrong type', call({ method: 'goal.note', params: { text: 1 } }), -32602, 1],
    [
      'deep nesting',
      `{"jsonrpc":"2.0","id":1,"method":"goal.status","params":{"a":${'['.repeat(1e5)}${']'.repeat(1e5)}}}`,
      -32602,
      1,
    ],
    [
      'an event with no session',
      call({ method: 'session.event', params: { event: { type: 'interrupt' } } }),
      -32602,
      1,
    ],
  ])('%s', async (_name, body, code, id) => {
    const { text } = await http(await openProject({ git: false }), '/rpc', body);
    expect(JSON.parse(text)).toEqual({ jsonrpc: '2.0', id, error: expect.objectContaining({ code }) });
  });

  test('notifications get no answer, and a batch gets an array', async () => {
    const project = await openProject();
    const notification = call({ id: undefined });
    expect(await http(project, '/rpc', notification)).toEqual({ status: 204, text: '' });
    expect(await http(project, '/rpc', `[${notification},${call({ id: undefined, method: 'nope' })}]`)).toEqual({
      status: 204,
      text: '',
    });
    expect(JSON.parse((await http(project, '/rpc', `[${notification},${call({ id: null })}]`)).text)).toMatchObject([
      { id: null, result: {} },
    ]);
    expect(JSON.parse((await http(project, '/rpc', '[null]')).text)).toMatchObject([{ error: { code: -32600 } }]);
  });

  test('a request over 1 MiB is refused', async () => {
    const project = await openProject();
    const { status, text } = await http(project, '/rpc', '', {
      'content-length': 2 ** 21,
      'content-type': 'application/json',
    });
    expect([status, JSON.parse(text).error.code]).toEqual([413, -32600]);
  });
});

describe('REQ-023-094 REQ-023-095: the methods of the spec', () => {
  test('give its results', async () => {
    const project = await openProject();
    const result = async (method: string, params?: object) => (await project.rpc(method, params)).result;
    for (const method of ['goal.achieve', 'goal.unblock', 'alarm.cancel']) expect(await result(method)).toBe(false);
    for (const method of ['goal.abandon', 'goal.block']) expect(await result(method, { reason: 'x' })).toBe(false);

    const criteria = [{ description: 'Works', verify_command: './check.sh' }, { description: 'Reads well' }];
    expect(await result('goal.set', { statement: 'Fix', criteria })).toMatchObject({
      id: expect.any(String),
      status: 'active',
    });
    expect(await result('goal.evaluate')).toEqual({ c1: 'pending', c2: 'pending' });
    expect((await project.rpc('goal.block', { reason: ' ' })).error.code).toBe(-32602);
    expect(await result('goal.block', { reason: 'help' })).toBe(true);
    expect([await result('alarm.cancel'), await result('goal.unblock'), await result('alarm.play')]).toEqual([
      true,
      true,
      true,
    ]);
    expect(await result('goal.achieve')).toBe(true);
    expect(methods['goal.status'].result.parse(await result('goal.status')).goal?.ending?.reason).toBe(
      'Manually achieved',
    );
  });

  test('rpc.discover describes every method', async () => {
    const { result } = await (await openProject()).rpc('rpc.discover');
    expect(result.methods.map(({ name }: any) => name)).toEqual(Object.keys(methods));
    expect(result.methods.find(({ name }: any) => name === 'goal.note').params[0]).toMatchObject({
      name: 'text',
      required: true,
    });
  });

  test("a model's view of the terms keeps its bytes while the status changes", async () => {
    const project = await openProject();
    await project.set('Fix the app', '--check', './check.sh', '--manual', 'Docs');
    const agent = await project.worker();
    const describeGoal = async () =>
      (await project.rpc('goal.describe', { caller: { via: 'hook', session: 'worker' } })).result;
    const before = await describeGoal();
    await agent.edit({ 'app.txt': 'fixed' });
    await agent.ctl('claim', 'c2', 'done');
    await agent.ctl('check');
    expect(await describeGoal()).toMatchObject({ terms: before.terms, standing: expect.stringContaining('[x] c1') });
  });
});

describe('the socket', () => {
  test('is private, answers /healthz, streams /events, and logs each request under its id', async () => {
    const project = await openProject();
    expect(statSync(project.paths.runtime).mode & 0o777).toBe(0o700);
    expect(JSON.parse((await http(project, '/healthz')).text)).toMatchObject({ ok: true, pid: process.pid });
    const [stream] = await once(get({ socketPath: project.paths.socket, path: '/events' }), 'response');
    await project.set();
    let received = '';
    for await (const chunk of stream) if ((received += chunk).includes('"action":"set"')) break;
    expect(received).toContain('event: entry');
    const { request } = project.logs().find(({ msg }) => msg === 'set');
    expect(project.logs()).toContainEqual(
      expect.objectContaining({ request, method: 'goal.set', ms: expect.any(Number) }),
    );
  });

  test('closes when the daemon has been idle, but not while a goal is live', async () => {
    const project = await openProject();
    await project.set();
    await project.pass(120_000);
    await project.ctl('abandon', '--yes');
    await project.clock.advance(62_000);
    await project.daemonStopped();
    expect(await project.ctl('daemon', 'status')).toMatchObject({ code: 4, out: 'The daemon is not running.\n' });
  });
});
