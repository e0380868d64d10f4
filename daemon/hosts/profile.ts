import type { ApiError } from '../../shared/hosts/api-error.ts';

/** One model reply's tokens, less cached input. A reply may be written several times, so it has an id. */
export interface ReplyUsage {
  id: string;
  tokens: number;
  at?: number;
}

/** What some new lines of a transcript say. */
export interface TranscriptNews {
  usages: ReplyUsage[];
  /** Whether the last thing said was the user's interrupt. Undefined if nothing was said. */
  interrupted?: boolean;
  /** The API error that was the last thing said, or null if something else was. Undefined if nothing was said. */
  error?: ApiError | null;
}

/** Reads one transcript file, line by line and in order. */
export interface TranscriptReader {
  /** Adds what the line says to `news`. It may throw on a line that makes no sense. */
  readLine(line: Buffer, news: TranscriptNews): void;
  /** Whether the host is compressing the goal out of the model's context. True once for each compression. */
  takeCompression?(): boolean;
}

/** What the daemon must know about a host. A host that behaves as expected sets nothing. */
export interface HostProfile {
  /** A process has one session at a time, so a new id in the same process follows a `/clear`. */
  hasOneSessionPerProcess?: boolean;
  /** All its windows report the same pid. */
  sharesOneProcess?: boolean;
  /** A conversation is a tree, and the user can go back to an earlier branch of it. */
  hasBranches?: boolean;
  /** No hook reports a compression of the context, so the transcript must be read before each reply. */
  compressesUnreported?: boolean;
  /** No hook reports an API error, so one in the transcript ends the turn. */
  hasNoErrorHook?: boolean;
  /** The files that the host writes into a project by itself, as when it starts or remembers a permission. */
  ownFiles?: RegExp;
  /** For a host whose hooks cannot tell: whether it runs with no screen. */
  isHeadless?(hookPid: number): Promise<boolean>;
  createTranscriptReader?(): TranscriptReader;
  /** The folder that holds the transcripts of a session's subagents. */
  subagentFolder?(transcript: string, sessionId: string): string;
  /** Whether the user took the last prompt back, which neither a hook nor the transcript shows. */
  hasWithdrawnPrompt?(transcript: string, pid: number): boolean;
}

export const sumOf = (counts: Record<string, unknown>, ...names: string[]): number =>
  names.reduce((total, name) => total + (Number(counts[name]) || 0), 0);

export const timeOf = (timestamp: string | undefined): number | undefined =>
  timestamp ? Date.parse(timestamp) : undefined;
