import { EventEmitter } from 'node:events';
import type { Logger } from 'pino';
import type { Env } from '../../shared/project/paths.ts';
import type { Events } from '../daemon.ts';
import type { Clock } from '../runtime/clock.ts';

export type Attributes = Record<string, string | number | boolean | undefined>;

export interface Tracer {
  /** Runs `work` in a span under the active one. An RPC method's is instead under `traceparent`, or starts a trace. */
  span<Value>(name: string, attributes: Attributes, work: () => Promise<Value>, traceparent?: string): Promise<Value>;
  /** Runs a request in the span of the program that sent it, which `client` describes. `work` is given its parent. */
  forClient<Value>(
    client: string | undefined,
    traceparent: string | undefined,
    work: (traceparent?: string) => Promise<Value>,
  ): Promise<Value>;
  /** Runs `work` so that the timers and watchers which it starts belong to no trace. */
  detached<Value>(work: () => Value): Value;
  /** The active span in W3C form, for checks. */
  traceparent(): string | undefined;
  /** The ids for a log line: those of its request's span, or else of the active one. */
  logFields(line: { request?: string }): object;
  close(): Promise<unknown>;
}

export const NO_TRACER: Tracer = {
  span: (_name, _attributes, work) => work(),
  forClient: (_client, traceparent, work) => work(traceparent),
  detached: (work) => work(),
  traceparent: () => undefined,
  logFields: () => ({}),
  close: async () => {},
};

export interface Destination {
  url: string;
  protocol: 'http/protobuf' | 'http/json';
}

/** Where the standard variables ask for traces to go, if anywhere. Throws where they ask for what cannot be done. */
export function destinationOf(env: Env): Destination | undefined {
  const read = (name: string) => env[`OTEL_${name}`]?.trim() || undefined;
  const [base, exact] = [read('EXPORTER_OTLP_ENDPOINT'), read('EXPORTER_OTLP_TRACES_ENDPOINT')];
  const exporters = read('TRACES_EXPORTER') ?? ((base ?? exact) ? 'otlp' : 'none');
  if (read('SDK_DISABLED')?.toLowerCase() === 'true' || !/\botlp\b/i.test(exporters)) return undefined;
  const protocol = (
    read('EXPORTER_OTLP_TRACES_PROTOCOL') ??
    read('EXPORTER_OTLP_PROTOCOL') ??
    'http/protobuf'
  ).toLowerCase();
  if (protocol !== 'http/protobuf' && protocol !== 'http/json') {
    throw new Error('goald sends OTLP over HTTP. Set OTEL_EXPORTER_OTLP_PROTOCOL to http/protobuf or http/json.');
  }
  const url = exact ?? `${(base ?? 'http://localhost:4318').replace(/\/$/, '')}/v1/traces`;
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new Error('The OTLP endpoint is not a URL. Write it as http://HOST:4318.');
  }
  return { url, protocol };
}

/** Loads OpenTelemetry only when it is asked for. A mistake in its variables costs only the traces. */
export async function openTracer(env: Env, log: Logger): Promise<Tracer> {
  try {
    const destination = destinationOf(env);
    return destination ? new (await import('./otel-tracer.ts')).OtelTracer(destination, log) : NO_TRACER;
  } catch (err) {
    log.error({ err }, 'traces are off');
    return NO_TRACER;
  }
}

/** A clock and a bus whose callbacks, which outlive the request that set them off, do not carry on its trace. */
export function outsideTraces(tracer: Tracer, clock: Clock): { clock: Clock; bus: EventEmitter<Events> } {
  const bus = new EventEmitter<Events>().setMaxListeners(0);
  const emit = bus.emit.bind(bus) as (...event: unknown[]) => boolean;
  bus.emit = (...event: unknown[]) => tracer.detached(() => emit(...event));
  return { bus, clock: { ...clock, after: (ms, callback) => tracer.detached(() => clock.after(ms, callback)) } };
}
