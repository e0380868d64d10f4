import type { Goal } from '../../shared/goal/schema.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Copy } from '../workspace/copies/copy.ts';
import type { CommandOptions } from './command.ts';
import type { Environments } from './environments.ts';

/** What the commands of one run share: its checks, and the server that they need. */
export interface RunContext extends Pick<CommandOptions, 'signal' | 'reaper'> {
  runtime: Runtime;
  goal: Goal;
  environments: Environments;
  /** The scratch copy to run in, in place of the project. */
  copy?: Pick<Copy, 'root' | 'env' | 'relocate'>;
}
