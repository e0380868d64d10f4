import { call } from '../connection/client.ts';
import type { Context } from './command.ts';

/** In a host, makes this session a worker and gives the prompt that starts it. A terminal has no session to start. */
export async function handOver({ connection, io }: Context, isWanted: unknown): Promise<string | undefined> {
  return isWanted && !io ? (await call(connection, 'goal.start', {})).text : undefined;
}
