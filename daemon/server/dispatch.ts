import { isGoalError, messageOf, refused } from '../../shared/errors.ts';
import type { Actor } from '../../shared/goal/change.ts';
import { isLive } from '../../shared/goal/queries.ts';
import { parseInput } from '../../shared/goal/terms.ts';
import { userOnly } from '../../shared/goal/wording/refusals.ts';
import type { Env } from '../../shared/project/paths.ts';
import { type Caller, callerSchema } from '../../shared/rpc/methods/caller.ts';
import { type MethodName, methods } from '../../shared/rpc/methods.ts';
import type { Handler, Handlers } from '../runtime/handlers.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import { withoutSecrets } from './secret-input.ts';

interface Parts {
  runtime: Runtime;
  store: Store;
  handlers: Handlers;
  identify(caller: Caller, request: string): Actor;
}

export interface Transport {
  signal: AbortSignal;
  traceparent?: string;
}

/** Runs one method: validates it, finds out who asks, and leaves a log line under the request's id. */
export type Dispatch = (method: MethodName, input: object, transport: Transport) => Promise<unknown>;

async function authorize(store: Store, name: MethodName, actor: Actor): Promise<void> {
  const { access, verb = name } = methods[name];
  if (actor.role !== 'agent' || access === 'anyone') return;
  if (access === 'user_when_live' && !store.state.goals.some(isLive)) return;
  await store.updateQuietly((change) => change.log(undefined, 'refused', name), actor);
  throw refused(userOnly(verb));
}

export function createDispatch({ runtime, store, handlers, identify }: Parts): Dispatch {
  const { bus, log, tracer, secrets } = runtime;
  let requestCount = 0;

  async function perform(name: MethodName, input: object, signal: AbortSignal, request: string) {
    const { caller: from, ...given } = input as Record<string, unknown>;
    const caller = parseInput(callerSchema, from ?? {}, 'caller.');
    const actor = identify(caller, request);
    await authorize(store, name, actor);
    const parsed = parseInput(methods[name].params, given);
    const { env, event } = parsed as { env?: Env; event?: { env?: Env } };
    const brought = [caller.env, env, event?.env].filter((each) => !!each);
    for (const each of brought) secrets.learn(each);
    if (brought.length > 0) bus.emit('environment');
    const params = await withoutSecrets(secrets, name, parsed);
    return (handlers[name] as Handler<MethodName>)(params, { actor, caller, signal });
  }

  return (method, input, { signal, traceparent }) => {
    const request = `${process.pid}-${++requestCount}`;
    const started = performance.now();
    const { waits = false, quiet } = methods[method];
    bus.emit('arrival');
    const isStop = method === 'session.event' && (input as { event?: { type?: string } }).event?.type === 'stop';
    const measure = (error?: string) => {
      const ms = Math.round((performance.now() - started) * 100) / 100;
      bus.emit('request', { method, ms, waits: isStop || waits, error });
      return { request, method, ms };
    };
    const work = async () => {
      try {
        const result = await perform(method, input, signal, request);
        log[quiet && !isStop ? 'debug' : 'info'](measure(), 'request');
        return result;
      } catch (err) {
        if (isGoalError(err) && err.transition) log.warn({ request, ...err.transition }, 'invalid transition');
        if (isGoalError(err)) log.warn({ ...measure(err.kind), error: messageOf(err) }, 'request rejected');
        else log.error({ ...measure('internal'), err }, 'request failed');
        throw err;
      }
    };
    return tracer.span(method, { 'rpc.method': method, 'goald.request': request }, work, traceparent);
  };
}
