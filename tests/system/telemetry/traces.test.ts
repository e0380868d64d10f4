import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { destinationOf } from '../../../daemon/telemetry/destination.ts';
import { httpListener } from '../../support/listener.ts';
import { goalctl, openProject } from '../../support/project.ts';
import { eventually, SAMPLE, scratchProject } from '../../support/scratch.ts';
import { http } from '../../support/socket.ts';

const [TRACE, PARENT] = ['4bf92f3577b34da6a3ce929d0e0e4736', '00f067aa0ba902b7'];
const TRACEPARENT = `00-${TRACE}-${PARENT}-01`;
const files = { ...SAMPLE, 'check.sh': '#!/bin/sh\necho "$TRACEPARENT" >> "$HOME/parents"\ngrep -q fixed app.txt\n' };

async function collector(status?: number) {
  const { url, requests } = await httpListener(status);
  const spans = () =>
    requests.flatMap(({ body }) => JSON.parse(body.toString()).resourceSpans[0].scopeSpans[0].spans) as any[];
  const parentOf = (span: any) => spans().find(({ spanId }) => spanId === span.parentSpanId);
  const pathOf = (span: any): string => (parentOf(span) ? `${pathOf(parentOf(span))} > ${span.name}` : span.name);
  return {
    requests,
    spans,
    pathOf,
    env: { OTEL_EXPORTER_OTLP_ENDPOINT: url, OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json' },
  };
}

const statusCall = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'goal.status' });

describe('traces', () => {
  test('one trace runs from the hook through the RPC to the check and the write, and is flushed at close', async () => {
    const { env, spans, pathOf, requests } = await collector();
    const more = {
      OTEL_BSP_SCHEDULE_DELAY: '600000',
      OTEL_SERVICE_NAME: 'mine',
      OTEL_EXPORTER_OTLP_HEADERS: 'x-team=a',
    };
    const project = scratchProject({ files, env: { ...env, ...more } });
    const hook = (hook_event_name: string, traced = {}) => {
      const input = JSON.stringify({
        hook_event_name,
        session_id: 's',
        cwd: project.root,
        source: 'startup',
        prompt: 'go',
      });
      return project.run('goald-hook', ['claude'], { input, env: traced });
    };
    await project.run('goalctl', ['set', 'Private words', '--check', './check.sh']);
    await project.run('goalctl', ['check']);
    await hook('SessionStart');
    await hook('UserPromptSubmit');
    project.write({ 'app.txt': 'fixed' });
    await hook('Stop', { TRACEPARENT });
    await project.run('goalctl', ['daemon', 'stop']);

    const ofStop = spans().filter(({ traceId }) => traceId === TRACE);
    expect(ofStop.map(pathOf)).toEqual(
      expect.arrayContaining(['goald-hook > session.event > check', 'goald-hook > session.event > write']),
    );
    const [client, request, check] = ['goald-hook', 'session.event', 'check'].map((name) =>
      ofStop.find((span) => span.name === name),
    );
    expect(client.parentSpanId).toBe(PARENT);
    expect(BigInt(client.startTimeUnixNano)).toBeLessThan(BigInt(request.startTimeUnixNano));
    expect(project.read('../home/parents')).toContain(`00-${TRACE}-${check.spanId}-01`);
    expect(project.logs().find(({ msg }) => msg === 'achieved').trace_id).toBe(TRACE);
    expect(spans().map(pathOf)).toContain('goalctl > goal.set > check');
    expect(requests[0]).toMatchObject({ path: '/v1/traces', headers: { 'x-team': 'a' } });
    expect(requests[0]?.body.toString()).toContain('"mine"');
    expect(JSON.stringify(spans())).not.toContain('Private');
  });

  test('a timer or a watcher that a request sets off does not carry on its trace', async () => {
    const { env, spans } = await collector();
    const project = scratchProject({ files, env, config: { watch: ['ci.txt'] } });
    const checks = () => project.logs().filter(({ msg }) => msg === 'check did not pass');
    await project.run('goalctl', ['set', 'Fix it', '--check', './check.sh'], { env: { TRACEPARENT } });
    await eventually(() => checks().length === 1);
    project.write({ 'ci.txt': 'done' });
    await eventually(() => checks().length === 2);
    await project.run('goalctl', ['daemon', 'stop']);
    expect(checks().map(({ trace_id }) => trace_id === TRACE)).toEqual([true, false]);
    expect(spans().filter(({ name, traceId }) => name === 'check' && traceId === TRACE)).toHaveLength(1);
  });

  test("a program's calls share its span, up to a limit, and requests that share a write keep their own ids", async () => {
    const { env, spans, pathOf } = await collector();
    const project = await openProject({ env });
    await project.set();
    for (let call = 0; call < 101; call++) {
      await http(project, '/rpc', statusCall, { 'x-goald-client': 'goalctl 7 40' });
    }
    const notes = ['a', 'b'].map((text, id) => ({ jsonrpc: '2.0', id, method: 'goal.note', params: { text } }));
    await http(project, '/rpc', JSON.stringify(notes), { 'x-goald-client': 'nonsense', traceparent: 'nonsense' });
    await project.rpc('goal.block');
    await project.stopDaemon();

    expect(spans().filter((span) => pathOf(span) === 'goalctl > goal.status')).toHaveLength(101);
    expect(spans().filter(({ name }) => name === 'goalctl').length).toBeGreaterThan(1);
    const logged = project.logs().flatMap(({ msg, trace_id }) => (msg === 'note' ? trace_id : []));
    expect(new Set(logged)).toEqual(
      new Set(spans().flatMap(({ name, traceId }) => (name === 'goal.note' ? traceId : []))),
    );
    expect(new Set(logged).size).toBe(2);
    expect(spans().find(({ name }) => name === 'goal.block').status.code).toBe(2);
  });

  test('the sampler decides what is sent', async () => {
    // The SDK reads this one from the process.
    vi.stubEnv('OTEL_TRACES_SAMPLER', 'parentbased_always_off');
    onTestFinished(() => void vi.unstubAllEnvs());
    const { env, spans } = await collector();
    const project = await openProject({ env });
    await project.set();
    await goalctl(project, ['note', 'sampled'], { env: { TRACEPARENT } });
    await project.stopDaemon();
    expect([...new Set(spans().map(({ traceId }) => traceId))]).toEqual([TRACE]);
  });

  test('protobuf is the default, and a collector that refuses costs one warning', async () => {
    const { env, requests } = await collector(400);
    const project = await openProject({ env: { ...env, OTEL_EXPORTER_OTLP_PROTOCOL: undefined } });
    await project.set();
    await project.stopDaemon();
    expect(requests[0]?.headers['content-type']).toBe('application/x-protobuf');
    expect(project.logs().filter(({ msg }) => msg === 'traces were not delivered')).toHaveLength(1);
  });

  test('a protocol that goald does not speak turns traces off, and says so', async () => {
    const { env, requests } = await collector();
    const project = await openProject({ env: { ...env, OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc' } });
    await project.set();
    expect((await project.ctl('logs')).out).toMatch(/traces are off\n.*http\/protobuf/);
    await project.stopDaemon();
    expect(requests).toEqual([]);
  });

  test('only the standard variables turn them on', () => {
    const endpoint = { OTEL_EXPORTER_OTLP_ENDPOINT: 'https://collector.invalid/otlp/' };
    expect(destinationOf({ OTEL_SERVICE_NAME: 'x', OTEL_EXPORTER_OTLP_ENDPOINT: '' })).toBeUndefined();
    expect(destinationOf({ ...endpoint, OTEL_SDK_DISABLED: 'TRUE' })).toBeUndefined();
    expect(destinationOf({ ...endpoint, OTEL_TRACES_EXPORTER: 'none' })).toBeUndefined();
    expect(destinationOf(endpoint)?.url).toBe('https://collector.invalid/otlp/v1/traces');
    expect(destinationOf({ ...endpoint, OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: 'http://a.invalid/t' })?.url).toBe(
      'http://a.invalid/t',
    );
    expect(() => destinationOf({ OTEL_EXPORTER_OTLP_ENDPOINT: 'collector:4318' })).toThrow('not a URL');
  });
});
