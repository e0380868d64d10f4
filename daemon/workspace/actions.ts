/** A session's use of a tool. A `read` is a shell command that plainly changes nothing. */
export interface ToolCall {
  kind: 'edit' | 'command' | 'read';
  byWorker: boolean;
  mayMoveHead?: boolean;
}

/** The last write of a path by a session's edit tool. */
export interface Edit {
  session: string;
  sequence: number;
  /** By the clock that file times use. */
  at: number;
}

const EDITS_KEPT = 5_000;

export const isWorkerCommand = ({ kind, byWorker }: ToolCall): boolean => kind === 'command' && byWorker;

export const isWorkerMove = ({ byWorker, mayMoveHead }: ToolCall): boolean => byWorker && !!mayMoveHead;

/** What the sessions are doing to the project now, and which files they have edited. */
export class Actions {
  /** The calls under way, by session and then by the call's id. */
  readonly #calls = new Map<string, Map<string, ToolCall>>();
  readonly #edits = new Map<string, Edit>();
  #sequence = 0;
  /** Rises at the start and the end of every call that may change files. */
  writeCount = 0;
  /** Rises at the start and the end of a worker's command, which may also change things outside the tree. */
  commandCount = 0;

  /** A number that orders this moment among edits and runs. */
  nextSequence(): number {
    return ++this.#sequence;
  }

  start(session: string, id: string, call: ToolCall): void {
    this.#calls.set(session, (this.#calls.get(session) ?? new Map()).set(id, call));
    this.#count(call);
  }

  /** The call is given again, since the daemon may not have heard of its start. */
  end(session: string, id: string, call: ToolCall): void {
    this.#calls.get(session)?.delete(id);
    this.#count(call);
  }

  /** A refused or interrupted call never reports its end. */
  endAll(session: string): void {
    for (const call of this.callsOf(session)) this.#count(call);
    this.#calls.delete(session);
  }

  callsOf(session: string): ToolCall[] {
    return [...(this.#calls.get(session)?.values() ?? [])];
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

  /** By path from the project's root, oldest first. */
  get edits(): ReadonlyMap<string, Edit> {
    return this.#edits;
  }

  recordEdit(path: string, session: string): void {
    this.#edits.delete(path);
    this.#edits.set(path, { session, sequence: this.nextSequence(), at: Date.now() });
    if (this.#edits.size > EDITS_KEPT) this.#edits.delete(this.#edits.keys().next().value ?? '');
  }

  /** The session whose edit tool last wrote the path. */
  editorOf(path: string): string | undefined {
    return this.#edits.get(path)?.session;
  }

  #count(call: ToolCall): void {
    if (call.kind !== 'read') this.writeCount += 1;
    if (isWorkerCommand(call)) this.commandCount += 1;
  }

  #allCalls(): ToolCall[] {
    return [...this.#calls.keys()].flatMap((session) => this.callsOf(session));
  }
}
