import { MINUTE } from '../../shared/goal/limits.ts';
import { AfterDeath } from '../../shared/processes/after-death.ts';
import type { Env } from '../../shared/project/paths.ts';
import type { Queue } from './queue.ts';

/** What a runner hands to its successor. It holds credentials, so it lives in a shell's memory and passes by a pipe. */
export interface Handover {
  environments: { ids: string[]; env: Env }[];
  /** When runners were lately restarted. */
  restarts: number[];
}

const RESTARTS_A_MINUTE = 5;

export const isRestartLoop = ({ restarts }: Handover): boolean => restarts.length > RESTARTS_A_MINUTE;

export function readHandover(text: string): Handover {
  const { environments, restarts }: Handover = JSON.parse(text);
  return { environments, restarts: [...restarts.filter((at) => Date.now() - at < MINUTE), Date.now()] };
}

/** Has another runner started if this one is killed. Gives the function that calls that off. */
export function restartIfKilled(queue: Queue, command: string[], env: Env, restarts: number[]): () => void {
  const restarter = new AfterDeath(command, env, { passesBy: 'stdin' });
  queue.on('environment', () => {
    const held = [...queue.environments];
    const environments = [...new Set(queue.environments.values())].map((each) => ({
      env: each,
      ids: held.flatMap(([id, other]) => (other === each ? id : [])),
    }));
    restarter.setArgument(JSON.stringify({ environments, restarts } satisfies Handover));
  });
  return () => restarter.cancel();
}
