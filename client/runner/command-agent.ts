import { StringDecoder } from 'node:string_decoder';
import { clip, oneLine } from '../../shared/text.ts';
import { runMarked } from '../agents/marked-processes.ts';
import type { TurnEnd, TurnRequest, TurnWatcher } from '../agents/turn.ts';
import { type Connection, call } from '../connection/client.ts';

/** EX_TEMPFAIL. */
const TRY_AGAIN = 75;
/** The shell's own, for a program that it cannot run or find. */
const CANNOT_RUN = [126, 127];
const MAX_LINE_CHARS = 2 ** 20;

/** Gives whole lines, since a secret that is cut in two could not be masked. */
function lineReader(onLines: (text: string) => void) {
  const decoder = new StringDecoder();
  let unfinished = '';
  const flush = (end = unfinished.length) => {
    const text = unfinished.slice(0, end).trimEnd();
    unfinished = unfinished.slice(end);
    if (text) onLines(text);
  };
  const add = (chunk: Buffer) => {
    unfinished += decoder.write(chunk);
    flush(unfinished.length > MAX_LINE_CHARS ? undefined : unfinished.lastIndexOf('\n') + 1);
  };
  return { add, flush };
}

/** The command has no hooks, so to the daemon its whole turn is one tool call, which may change anything. */
async function announce(daemon: Connection, signal: AbortSignal): Promise<void> {
  const event = { type: 'tool_start', tool: { kind: 'extension', name: 'agent' } } as const;
  // The call is refused while a check runs that an edit could harm.
  while ((await call(daemon, 'session.event', { event }, { signal, repeatable: true })).deny);
}

/** One turn of `--agent CMD`, with the prompt on stdin. */
export async function takeCommandTurn(
  command: string,
  daemon: Connection,
  { folder, prompt, env, mark }: TurnRequest,
  { signal, onActivity }: TurnWatcher,
): Promise<TurnEnd> {
  await announce(daemon, signal);
  let lastOutput = '';
  const readers = [0, 1].map(() =>
    lineReader((text) => {
      lastOutput = text.slice(text.lastIndexOf('\n') + 1);
      onActivity({ kind: 'message', text });
    }),
  );
  const end = await runMarked(['/bin/sh', '-c', command], mark, {
    cwd: folder,
    env: { ...env, PWD: folder },
    input: `${prompt}\n`,
    signal,
    onStdout: (chunk) => readers[0]?.add(chunk),
    onStderr: (chunk) => readers[1]?.add(chunk),
  });
  for (const reader of readers) reader.flush();
  if (signal.aborted) return { kind: 'stopped' };
  if (end.kind === 'not_started') return { kind: 'interrupted', detail: `The agent did not start (${end.errorCode})` };
  if (end.kind === 'signalled') return { kind: 'interrupted', detail: `The agent was ended by ${end.signal}` };
  if (end.code === 0) return { kind: 'finished' };
  if (end.code === TRY_AGAIN)
    return { kind: 'limit', detail: 'The agent asked to be tried again later', resetsAt: null };
  const cause = `The agent exited with ${end.code}`;
  if (!CANNOT_RUN.includes(end.code)) return { kind: 'interrupted', detail: `${cause}\n${lastOutput}` };
  const advice = `\`${clip(oneLine(command), 80)}\` starts in the run's worktree. Install what it lacks, or remove the run and start it again with a full path`;
  return { kind: 'refused', detail: `${cause}. ${advice}\n${lastOutput}` };
}
