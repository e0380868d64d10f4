import { badInput, isGoalError, messageOf } from '../../shared/errors.ts';
import { parseInput } from '../../shared/goal/terms.ts';
import { callerSchema, type MethodName, methods } from '../../shared/rpc/methods.ts';
import type { Call, Daemon, Handler } from '../daemon.ts';
import { findSecret } from '../secrets/secrets.ts';
import { handlers } from './handlers.ts';
import { authorize, identify } from './identify.ts';

export interface Transport {
  signal: AbortSignal;
  traceparent?: string;
}

const WAITING_METHODS =
  /^(goal\.(set|approve|edit|merge|changed|evaluate|check|complete|review|accept|reject)|criterion\.\w+|alarm\.(play|probe))$/;
const QUIET_METHODS = /^(session\.event|goal\.(status|changed|describe))$/;

const stringsIn = (value: unknown): string[] =>
  typeof value === 'string'
    ? [value]
    : value && typeof value === 'object'
      ? Object.values(value).flatMap(stringsIn)
      : [];

async function refuseSecrets({ env: _env, event: _event, transcript: _path, ...said }: Record<string, unknown>) {
  const text = stringsIn(said).join('\n');
  const kind = text && (await findSecret(text));
  if (kind)
    throw badInput(`That text holds a secret (${kind}), and goals are stored and shown to models. Leave it out.`);
}

let requests = 0;

async function perform(daemon: Daemon, name: MethodName, input: object, { signal }: Transport, request: string) {
  const { caller: from, ...given } = input as Record<string, unknown>;
  const caller = parseInput(callerSchema, from ?? {}, 'caller.');
  const actor = identify(daemon, caller, request);
  try {
    authorize(daemon.store.state, name, actor);
  } catch (error) {
    await daemon.store.updateQuietly((change) => change.log(undefined, 'refused', name), actor);
    throw error;
  }
  const params = parseInput(methods[name].params, given);
  await refuseSecrets(params);
  const call: Call = { actor, caller, signal };
  return (handlers[name] as Handler<MethodName>)(daemon, params, call);
}

/** Runs one method: validates, finds out who asks, and leaves a log line under the request's id. */
export function dispatch(daemon: Daemon, method: MethodName, input: object, transport: Transport): Promise<unknown> {
  const request = `${process.pid}-${++requests}`;
  const started = performance.now();
  daemon.bus.emit('arrival');
  const isStop = method === 'session.event' && (input as { event?: { type?: string } }).event?.type === 'stop';
  const measure = (error?: string) => {
    const ms = Math.round((performance.now() - started) * 100) / 100;
    daemon.bus.emit('request', { method, ms, waits: isStop || WAITING_METHODS.test(method), error });
    return { request, method, ms };
  };
  const work = async () => {
    try {
      const result = await perform(daemon, method, input, transport, request);
      daemon.log[QUIET_METHODS.test(method) && !isStop ? 'debug' : 'info'](measure(), 'request');
      return result;
    } catch (err) {
      if (isGoalError(err)) daemon.log.warn({ ...measure(err.kind), error: messageOf(err) }, 'request rejected');
      else daemon.log.error({ ...measure('internal'), err }, 'request failed');
      throw err;
    }
  };
  return daemon.tracer.span(method, { 'rpc.method': method, 'goald.request': request }, work, transport.traceparent);
}
