/** A shell line, and the folder that it starts in, from the project's root. */
export interface ShellLine {
  text: string;
  cwd: string;
}

/** A line that a session has begun. `startedAt` is by the clock that process times use. */
export type StartedLine = ShellLine & { startedAt: number; byWorker: boolean };

/**
 * A session's use of a tool. A `read` is a shell line that plainly changes nothing. A `command` is any other line, or
 * a tool that goald does not know.
 */
export interface ToolCall {
  kind: 'edit' | 'command' | 'read';
  byWorker: boolean;
  mayMoveHead?: boolean;
  line?: ShellLine;
  /** For a line that was rewritten to follow goald's run: the call that it is until its shell has reached goald. */
  original?: ToolCall;
}

/** The last write of a path by a session's edit tool. */
export interface Edit {
  session: string;
  byWorker: boolean;
  sequence: number;
  /** By the clock that file times use. */
  at: number;
}

/** A moment, and how much the sessions had done by then. Each count rises at the start and at the end of a call. */
export interface Moment {
  /** Orders it among edits and runs. */
  sequence: number;
  /** Edits and commands. */
  writeCount: number;
  /** Commands, which may also change things outside the tree. */
  commandCount: number;
  workerCommandCount: number;
}

const EDITS_KEPT = 5_000;
const ENDED_LINES_KEPT = 50;

export const isWorkerCommand = ({ kind, byWorker }: ToolCall): boolean => kind === 'command' && byWorker;

export const isWorkerMove = ({ byWorker, mayMoveHead }: ToolCall): boolean => byWorker && !!mayMoveHead;

/** What the sessions are doing to the project now, and which files they have edited. */
export class Actions {
  /** The calls under way, by session and then by the call's id. */
  readonly #calls = new Map<string, Map<string, ToolCall>>();
  readonly #edits = new Map<string, Edit>();
  readonly #counts: Moment = { sequence: 0, writeCount: 0, commandCount: 0, workerCommandCount: 0 };
  #endedLines: StartedLine[] = [];
  /** When each call under way began, by the clock that process times use. */
  readonly #startTimes = new WeakMap<ToolCall, number>();
  readonly #onCommandEnd: (line: string, startedAt: number) => void;

  constructor(onCommandEnd: (line: string, startedAt: number) => void) {
    this.#onCommandEnd = onCommandEnd;
  }

  get counts(): Readonly<Moment> {
    return this.#counts;
  }

  /** A moment that is later than every one before it. */
  nextMoment(): Moment {
    this.#counts.sequence += 1;
    return { ...this.#counts };
  }

  start(session: string, id: string, call: ToolCall): void {
    this.#calls.set(session, (this.#calls.get(session) ?? new Map()).set(id, call));
    this.#startTimes.set(call.original ?? call, Date.now());
    this.#count(call);
  }

  /** The call is given again, since the daemon may not have heard of its start. Gives it as it was started. */
  end(session: string, id: string, call: ToolCall): ToolCall {
    const started = this.#calls.get(session)?.get(id) ?? call;
    this.#calls.get(session)?.delete(id);
    this.#finish(started.original ?? started);
    return started;
  }

  /** The session's rewritten line has reached goald, so it runs nothing itself. */
  confirmRewritten(session: string): void {
    for (const call of this.#calls.get(session)?.values() ?? []) call.original = undefined;
  }

  /** A refused or interrupted call never reports its end. */
  endAll(session: string): void {
    for (const call of this.callsOf(session)) this.#finish(call);
    this.#calls.delete(session);
  }

  callsOf(session: string): ToolCall[] {
    return [...(this.#calls.get(session)?.values() ?? [])].map((call) => call.original ?? call);
  }

  get isAnyoneWriting(): boolean {
    return this.#allCalls().some(({ kind }) => kind !== 'read');
  }

  get isWorkerCommandRunning(): boolean {
    return this.#allCalls().some(isWorkerCommand);
  }

  get mayWorkerMoveHead(): boolean {
    return this.#allCalls().some(isWorkerMove);
  }

  get runningLines(): StartedLine[] {
    return this.#allCalls().flatMap((call) => this.#lineOf(call) ?? []);
  }

  /** The commands that have ended since the last call of this. Each may have left a process in the background. */
  takeEndedLines(): StartedLine[] {
    return this.#endedLines.splice(0);
  }

  /** By path from the project's root, oldest first. */
  get edits(): ReadonlyMap<string, Edit> {
    return this.#edits;
  }

  recordEdit(path: string, session: string, byWorker: boolean): void {
    this.#edits.delete(path);
    this.#edits.set(path, { session, byWorker, sequence: this.nextMoment().sequence, at: Date.now() });
    if (this.#edits.size > EDITS_KEPT) this.#edits.delete(this.#edits.keys().next().value ?? '');
  }

  /** The session whose edit tool last wrote the path. */
  editorOf(path: string): string | undefined {
    return this.#edits.get(path)?.session;
  }

  #finish(call: ToolCall): void {
    this.#count(call);
    const startedAt = this.#startTimes.get(call);
    if (call.kind === 'command' && startedAt) this.#onCommandEnd(call.line?.text ?? '', startedAt);
    const ended = this.#lineOf(call);
    if (ended) this.#endedLines = [...this.#endedLines.slice(1 - ENDED_LINES_KEPT), ended];
  }

  #lineOf(call: ToolCall): StartedLine | undefined {
    const { kind, line, byWorker } = call;
    return kind === 'command' ? line && { ...line, byWorker, startedAt: this.#startTimes.get(call) ?? 0 } : undefined;
  }

  #count(call: ToolCall): void {
    if (call.kind !== 'read') this.#counts.writeCount += 1;
    if (call.kind === 'command') this.#counts.commandCount += 1;
    if (isWorkerCommand(call)) this.#counts.workerCommandCount += 1;
  }

  #allCalls(): ToolCall[] {
    return [...this.#calls.keys()].flatMap((session) => this.callsOf(session));
  }
}
