import type { Logger } from 'pino';
import type { Env } from '../../shared/project/paths.ts';
import { NO_TRACER, type Tracer } from '../runtime/tracer.ts';
import { destinationOf } from './destination.ts';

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
