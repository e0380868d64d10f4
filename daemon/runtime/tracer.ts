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
