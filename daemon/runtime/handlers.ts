import type { Actor } from '../../shared/goal/change.ts';
import type { Caller, MethodName, Params, Result } from '../../shared/rpc/methods.ts';

/** Who makes a request. */
export interface Call {
  actor: Actor;
  caller: Caller;
  /** Aborts when the client goes away. */
  signal: AbortSignal;
}

export type Handler<Name extends MethodName> = (
  params: Params<Name>,
  call: Call,
) => Result<Name> | Promise<Result<Name>>;

export type Handlers<Names extends MethodName = MethodName> = { [Name in Names]: Handler<Name> };
