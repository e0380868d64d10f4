import { type Context, type Span, SpanKind, type Tracer } from '@opentelemetry/api';

interface Client {
  span: Span;
  calls: number;
  pending: number;
  repliedAt: number;
  timer?: NodeJS.Timeout;
}

const DESCRIPTION = /^(goalctl|goald-hook) (\d{1,10}) (\d{1,12})$/;
/** The daemon does not see a program end, and takes this much silence for it. */
const QUIET_MS = 1_000;
/** An older program did not start for this call. */
const MAX_START_MS = 30_000;
/** So that a `goalctl wait` of hours is not one trace. */
const MAX_CALLS = 100;

/**
 * Records the spans of goalctl and the hooks for them,
 * from their start to their last reply, so that they load nothing.
 */
export class ClientSpans {
  readonly #tracer: Tracer;
  readonly #clients = new Map<string, Client>();

  constructor(tracer: Tracer) {
    this.#tracer = tracer;
  }

  /** `description`: the program, its pid, and its age in milliseconds. */
  enter(description: string | undefined, parent: Context): { span: Span; leave(): void } | undefined {
    const [, program, pid, age] = DESCRIPTION.exec(description ?? '') ?? [];
    if (!program || !pid) return undefined;
    const known = this.#clients.get(pid);
    const isSpent = !!known && known.calls >= MAX_CALLS && known.pending === 0;
    if (isSpent) this.#end(pid);
    const client = this.#clients.get(pid) ?? this.#begin(program, pid, isSpent ? 0 : Number(age), parent);
    clearTimeout(client.timer);
    client.calls += 1;
    client.pending += 1;
    const leave = () => {
      client.repliedAt = Date.now();
      if (--client.pending === 0) client.timer = setTimeout(() => this.#end(pid), QUIET_MS).unref();
    };
    return { span: client.span, leave };
  }

  close(): void {
    for (const pid of this.#clients.keys()) this.#end(pid);
  }

  #begin(program: string, pid: string, ageMs: number, parent: Context): Client {
    const startTime = Date.now() - (ageMs < MAX_START_MS ? ageMs : 0);
    const attributes = { 'goald.client.pid': Number(pid) };
    const span = this.#tracer.startSpan(program, { kind: SpanKind.CLIENT, startTime, attributes }, parent);
    const client = { span, calls: 0, pending: 0, repliedAt: startTime };
    this.#clients.set(pid, client);
    return client;
  }

  #end(pid: string): void {
    const client = this.#clients.get(pid);
    this.#clients.delete(pid);
    clearTimeout(client?.timer);
    client?.span.end(client.pending > 0 ? Date.now() : client.repliedAt);
  }
}
