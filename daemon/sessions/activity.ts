import type { SessionEvent } from '../../shared/rpc/events.ts';
import type { Clock } from '../runtime/clock.ts';

/** What waits to be said to a session at its next hook. */
export interface Letter {
  context?: string;
  notice?: string;
  /** A step towards the goal, which is no news once the goal is achieved. */
  isProgress?: boolean;
  /** The draft that the notice shows. */
  draft?: string;
}

/** What a session is doing right now. None of it needs to outlive the daemon. */
export interface Activity {
  /** On the steady clock, so that a sleeping laptop is not taken for a silent agent. */
  lastEventAt: number;
  lastEvent?: SessionEvent['type'];
  /** Tool calls under way, by id. `changes`: it may change files or anything else that a check sees. */
  tools: Map<string, { isShell: boolean; changes: boolean; byWorker: boolean }>;
  prompts: number;
  stopsWaiting: number;
  interrupted: boolean;
  /** Its transcript ends in the user's interrupt. */
  escaped?: boolean;
  /** Its last Stop was allowed so that it could wait for something. */
  excused?: boolean;
  permission?: { since: number; detail: string };
  /** No alarm for silence before this time, on the wall clock: a wake-up is scheduled. */
  quietUntil: number;
  /** The causes that the user has been called about, until the session works again. */
  called: Set<string>;
  /** The starts of prompts that a machine is going to send. */
  machinePrompts: string[];
  mail: Letter[];
  transcript?: string;
  shownDraft?: string;
}

const EDITS_KEPT = 5_000;
const LETTERS_KEPT = 12;

export class Activities {
  readonly #clock: Clock;
  readonly #sessions = new Map<string, Activity>();
  readonly #editors = new Map<string, string>();
  /** Counts the starts and ends of everything that may change files. */
  actions = 0;
  /** Counts those of workers' shell commands, which may also change what no sweep can see. */
  shellEpoch = 0;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  of(session: string): Activity {
    let activity = this.#sessions.get(session);
    if (!activity) {
      activity = {
        lastEventAt: this.#clock.steady(),
        prompts: 0,
        stopsWaiting: 0,
        interrupted: false,
        quietUntil: 0,
        tools: new Map(),
        called: new Set(),
        machinePrompts: [],
        mail: [],
      };
      this.#sessions.set(session, activity);
    }
    return activity;
  }

  forget(session: string): void {
    this.endAllTools(session);
    this.#sessions.delete(session);
  }

  post(session: string, letter: Letter): void {
    const activity = this.of(session);
    activity.mail = [...activity.mail.slice(1 - LETTERS_KEPT), letter];
  }

  /** Counts a start or an end of a tool call. */
  count({ isShell, changes, byWorker }: { isShell: boolean; changes: boolean; byWorker: boolean }): void {
    if (changes) this.actions += 1;
    if (changes && isShell && byWorker) this.shellEpoch += 1;
  }

  /** A refused or interrupted call never reports its end. */
  endAllTools(session: string): void {
    const { tools } = this.of(session);
    for (const tool of tools.values()) this.count(tool);
    tools.clear();
  }

  noteEdit(path: string, session: string): void {
    this.#editors.delete(path);
    this.#editors.set(path, session);
    if (this.#editors.size > EDITS_KEPT) this.#editors.delete(this.#editors.keys().next().value ?? '');
  }

  /** The session whose edit tool last wrote the path. */
  editorOf(path: string): string | undefined {
    return this.#editors.get(path);
  }

  get isActing(): boolean {
    return this.#tools().some(({ changes }) => changes);
  }

  get isWorkerInShell(): boolean {
    return this.#tools().some(({ isShell, changes, byWorker }) => isShell && changes && byWorker);
  }

  #tools() {
    return [...this.#sessions.values()].flatMap(({ tools }) => [...tools.values()]);
  }
}
