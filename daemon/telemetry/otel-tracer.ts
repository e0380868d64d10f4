import { AsyncLocalStorage } from 'node:async_hooks';
import * as otel from '@opentelemetry/api';
import { globalErrorHandler, parseTraceParent, setGlobalErrorHandler } from '@opentelemetry/core';
import { OTLPTraceExporter as JsonExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { OTLPTraceExporter as ProtobufExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-node';
import type { Logger } from 'pino';
import { isGoalError } from '../../shared/errors.ts';
import { BUILD } from '../../shared/rpc/protocol.ts';
import { briefly } from '../runtime/briefly.ts';
import type { Attributes, Tracer } from '../runtime/tracer.ts';
import { ClientSpans } from './client-spans.ts';
import type { Destination } from './destination.ts';

function contextOf(traceparent: string | undefined): otel.Context {
  const remote = traceparent && parseTraceParent(traceparent);
  return remote ? otel.trace.setSpanContext(otel.ROOT_CONTEXT, { ...remote, isRemote: true }) : otel.ROOT_CONTEXT;
}

function traceparentOf(span: otel.Span): string {
  const { traceId, spanId, traceFlags } = span.spanContext();
  return `00-${traceId}-${spanId}-${traceFlags.toString(16).padStart(2, '0')}`;
}

/** Sends spans over OTLP. The SDK reads the other OTEL_ variables itself: the sampler, headers, limits and so on. */
export class OtelTracer implements Tracer {
  readonly #provider: BasicTracerProvider;
  readonly #tracer: otel.Tracer;
  readonly #clients: ClientSpans;
  readonly #active = new AsyncLocalStorage<otel.Span | undefined>();
  /** Requests can share a write, whose log lines would otherwise all go to the first one's trace. */
  readonly #requests = new Map<unknown, otel.Span>();
  /** The span that `detached` has left. What is logged before it returns still belongs there. */
  #left: otel.Span | undefined;

  constructor({ url, protocol }: Destination, log: Logger) {
    const exporter = protocol === 'http/json' ? new JsonExporter({ url }) : new ProtobufExporter({ url });
    const service = resourceFromAttributes({
      'service.name': 'goald',
      'service.version': BUILD,
      'process.pid': process.pid,
    });
    this.#provider = new BasicTracerProvider({
      resource: service.merge(detectResources({ detectors: [envDetector] })),
      spanProcessors: [new BatchSpanProcessor(exporter)],
    });
    this.#tracer = this.#provider.getTracer('goald');
    this.#clients = new ClientSpans(this.#tracer);
    let hasWarned = false;
    setGlobalErrorHandler((error) => {
      // The code alone, since a message may quote the endpoint or a header.
      if (!hasWarned) {
        this.detached(() => log.warn({ code: (error as { code?: unknown }).code }, 'traces were not delivered'));
      }
      hasWarned = true;
    });
  }

  async span<Value>(name: string, attributes: Attributes, work: () => Promise<Value>, traceparent?: string) {
    const request = attributes['goald.request'];
    const active = request ? undefined : this.#active.getStore();
    const parent = active ? otel.trace.setSpan(otel.ROOT_CONTEXT, active) : contextOf(traceparent);
    const kind = request ? otel.SpanKind.SERVER : otel.SpanKind.INTERNAL;
    const span = this.#tracer.startSpan(name, { kind, attributes }, parent);
    if (request) this.#requests.set(request, span);
    try {
      return await this.#active.run(span, work);
    } catch (error) {
      // Only the kind: a message may quote the user's text.
      span.setAttribute('error.type', isGoalError(error) ? error.kind : 'internal');
      span.setStatus({ code: otel.SpanStatusCode.ERROR });
      throw error;
    } finally {
      this.#requests.delete(request);
      this.#active.run(undefined, () => span.end());
    }
  }

  async forClient<Value>(
    client: string | undefined,
    traceparent: string | undefined,
    work: (parent?: string) => Promise<Value>,
  ) {
    const call = this.#clients.enter(client, contextOf(traceparent));
    try {
      return await work(call ? traceparentOf(call.span) : traceparent);
    } finally {
      call?.leave();
    }
  }

  detached<Value>(work: () => Value): Value {
    const outer = this.#left;
    this.#left = this.#active.getStore() ?? outer;
    try {
      return this.#active.run(undefined, work);
    } finally {
      this.#left = outer;
    }
  }

  traceparent(): string | undefined {
    const span = this.#active.getStore();
    return span && traceparentOf(span);
  }

  logFields({ request }: { request?: string }): object {
    const context = (this.#requests.get(request) ?? this.#active.getStore() ?? this.#left)?.spanContext();
    return context ? { trace_id: context.traceId, span_id: context.spanId } : {};
  }

  close(): Promise<unknown> {
    this.#clients.close();
    return briefly(this.#provider.shutdown().catch(globalErrorHandler));
  }
}
