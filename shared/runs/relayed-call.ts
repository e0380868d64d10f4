import type { MethodName } from '../rpc/methods.ts';

/** What the dashboard gives `goald-relay` on stdin: a call for the daemon of a run. */
export interface RelayedCall {
  run: string;
  method: MethodName;
  params: object;
}
