import type { Env } from '../../shared/project/paths.ts';
import type { Client } from './api.ts';

/** The OpenCode that has loaded the plugin, for one folder. */
export interface Host {
  client: Client;
  directory: string;
  env: Env;
  pid: number;
  /** The Node to start a daemon with, since OpenCode runs on Bun. */
  node?: string;
  /** `opencode run` with no server behind it, which leaves at the first idle. */
  isOneShot: boolean;
  /** Writes to the terminal, past OpenCode. */
  write(text: string): void;
}
