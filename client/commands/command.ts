import type { Connection } from '../connection/client.ts';
import type { Paint } from '../terminal/paint.ts';

/** Where a command's words came from and where its answer goes. */
export interface Io {
  cwd: string;
  env: Record<string, string | undefined>;
  out(text: string): void;
  err(text: string): void;
  readStdin(): Uint8Array;
  /** Someone can be asked, and can watch. */
  isTerminal: boolean;
  hasColour: boolean;
  signal?: AbortSignal;
}

export type Flags = Record<string, string | boolean | string[] | undefined>;

/** What a command works with. */
export interface Context {
  connection: Connection;
  cwd: string;
  /** The words after the command's name. A last argument that is text has all the rest. */
  args: string[];
  flags: Flags;
  /** The session whose own goal is meant. */
  session?: string;
  /** Every command, for completions. */
  commands: Command[];
  /** `goalctl` or `/goal`, for naming the next step. */
  program: string;
  /** Undefined for a command typed in a host, which has one answer and no more. */
  io?: Io;
  /** A terminal with someone at it, and no --json. */
  isLive: boolean;
  /** `confirm` really asks: on a terminal, or in a host's dialog. */
  canAsk: boolean;
  paint: Paint;
  /** Returns if the user agrees, or has said so in advance. Throws otherwise. */
  confirm(question: string): Promise<void>;
}

export interface Outcome {
  text: string;
  json: unknown;
  exit?: number;
  /** For the model. In a host, it starts a turn. */
  prompt?: string;
}

export type Run = (context: Context) => Promise<Outcome>;

export interface Flag {
  /** How its value reads in the usage. With none, it is a switch. */
  value?: string;
  short?: string;
  repeats?: boolean;
  help: string;
}

export interface Command {
  /** One or two words. */
  name: string;
  aliases?: string[];
  /** As in the usage: `ID`, `[ID]` if optional, and `TEXT...` for the rest of the line. */
  args?: string;
  summary: string;
  flags?: Record<string, Flag>;
  /** The words of a last argument that is text stay apart, since they may be paths. */
  keepsWords?: boolean;
  /** It needs a terminal or a process of its own, so `/goal` does not offer it. */
  terminalOnly?: boolean;
  /** Loaded on use, so that no command pays for another's libraries. */
  load(): Promise<Run>;
}

export const COMMON_FLAGS: Record<string, Flag> = {
  json: { help: 'print JSON' },
  yes: { short: 'y', help: 'do not ask first' },
  directory: { short: 'C', value: 'DIR', help: 'run as if in DIR' },
  session: { value: 'ID', help: "act on this session's own goal" },
  run: { value: 'RUN', help: "act on this run's goal" },
  help: { short: 'h', help: 'show how a command is used' },
};

export const EXIT = { done: 0, not_met: 1, bad_input: 2, refused: 3, no_daemon: 4, not_saved: 4 } as const;

export const textFlag = (flags: Flags, name: string) => flags[name] as string | undefined;
export const listFlag = (flags: Flags, name: string) => (flags[name] as string[] | undefined) ?? [];

/** A command's `load`: one export of a module that is imported on use. */
export const from =
  <Module extends Record<Name, unknown>, Name extends string>(load: () => Promise<Module>, name: Name) =>
  async () =>
    (await load())[name];
