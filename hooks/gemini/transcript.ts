import { lastLineFrom } from '../../shared/hosts/last-line.ts';
import { HOLD } from '../adapter.ts';

// What Gemini CLI's transcript says and its hooks do not.

const REPLY = '"tokens":{"input":';
const MESSAGE = '"type":"user","content":[{"text":"';
const ERROR = '"type":"error","content":"[API Error: ';
const CANCELLED = '"type":"info","content":"Request cancelled.';
/** Escape and errors take back the whole turn, with whatever goald said in it. */
const REWIND = '{"$rewindTo":';
/** Written on resuming and on compressing. */
const RESTART = '{"$set":{"sessionId":';

/** Whether the model has yet to answer since the chat was started, cleared, resumed, compressed or rewound. */
export const isNewChat = (transcript?: string | null): boolean =>
  !lastLineFrom(transcript, REPLY, RESTART, REWIND).startsWith(REPLY);

export const isUnanswered = (transcript?: string | null): boolean =>
  !lastLineFrom(transcript, REPLY, REWIND, '"type":"user"').startsWith(REPLY);

/** The model that gave the last reply. */
export const modelOf = (transcript?: string | null): string | undefined =>
  /"model":"([^"]+)"/.exec(lastLineFrom(transcript, REPLY))?.[1];

export const wasCancelled = (transcript?: string | null): boolean =>
  lastLineFrom(transcript, REPLY, CANCELLED).startsWith(CANCELLED);

/** The API error that the turn ended on, if it did. */
export function apiErrorOf(transcript?: string | null): string | undefined {
  const last = lastLineFrom(transcript, REPLY, MESSAGE, ERROR);
  return last.startsWith(ERROR) ? last.slice(ERROR.length).replace(/\]?"}$|\\(?=")/g, '') : undefined;
}

/** `stop_hook_active` forgets a hold once the model calls a tool. When unsure, this says yes, so that nothing loops. */
export function wasHeldSince(prompt: string, transcript?: string | null): boolean {
  const asked = MESSAGE + JSON.stringify([...prompt.slice(0, 120)].slice(0, 60).join('')).slice(1, -1);
  const last = lastLineFrom(transcript, asked, HOLD);
  return !last.startsWith(asked) || last.includes(HOLD);
}
