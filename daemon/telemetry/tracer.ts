export type Attributes = Record<string, string | number | boolean | undefined>;

export interface Tracer {
  /** Runs `work` in a span under the active one, or under `traceparent` where a client sent one. */
  span<Value>(name: string, attributes: Attributes, work: () => Promise<Value>, traceparent?: string): Promise<Value>;
  /** The active span in W3C form, for checks and logs. */
  traceparent(): string | undefined;
}

export const NO_TRACER: Tracer = { span: (_name, _attributes, work) => work(), traceparent: () => undefined };
