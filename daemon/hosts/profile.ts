import type { TranscriptReader } from '../../shared/hosts/transcript.ts';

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
  /** It ignores any hold past this many in one turn, and lets the agent stop. */
  holdsInTurn?: number;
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
