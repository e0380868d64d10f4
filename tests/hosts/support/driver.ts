import type { Host } from '../../../shared/goal/schema.ts';
import type { Step, Wire } from './model.ts';
import type { World } from './world.ts';

/** A session that stays open: in tmux, or behind the host's server. It is ended with the test. */
export interface LiveSession {
  /** Sends a person's message, and does not wait for the answer. */
  send(message: string): Promise<void>;
  /** Does what Escape does, and resolves once the host has taken it. */
  interrupt(): Promise<void>;
}

/** All that the shared tests need to know about a host. */
export interface Driver {
  host: Host;
  wire: Wire;
  /** Points the host at `world.model.url`, with files under `world.home` and additions to `world.env`. */
  configure(world: World): void | Promise<void>;
  /** What the user does after `goalctl init`, such as trusting the hooks. */
  afterInit?(world: World): void | Promise<void>;
  /** Sends one message in a new session, with no terminal if possible. Resolves once the agent is let go. */
  run(world: World, message: string): Promise<unknown>;
  /** Sends one message as a script does, where `run` does not. */
  runHeadless?(world: World, message: string): Promise<unknown>;
  open(world: World): Promise<LiveSession>;
  /** Steps that make the host compact its conversation and carry on, while the goal is unmet. */
  compaction: Step[];
}
