import { type HostSession, report } from '../../client/connection/session.ts';
import type { Notice, SessionEventInput, SessionReply } from '../../shared/rpc/events.ts';
import { noticesOf } from '../../shared/rpc/notices.ts';
import { Serial } from '../../shared/serial.ts';
import type { Prompt, SessionInfo, TextInput, UserMessage } from './api.ts';
import { Context } from './context.ts';
import type { Host } from './host.ts';
import { forUser } from './parts.ts';
import { BELL, toast } from './screen.ts';
import { Turn } from './turn.ts';

/** The TUI opens a session's view after its first message, and draws it over any toast that is up already. */
const VIEW_OPENS_MS = 1_000;

/** A session of the user's. Its subagents act in its name. */
export class Session {
  readonly host: Host;
  readonly identity: HostSession;
  readonly context: Context;
  /** Whether a script, with `opencode run`, may be what sends its prompts. */
  readonly isHeadless: boolean;
  readonly turn = new Turn();
  /** The subagents that are at work. */
  readonly subagents = new Set<string>();
  /** Whether goald has been told of its start, and not of its end. */
  isStarted = false;
  /** Whether goald has heard from it since its end. A `/goal` command alone can make it a worker. */
  isHeard = false;
  /** The next message is a slash command's. */
  isCommandDue = false;
  /** The user's last message. Whatever goald sends keeps its agent and model, which OpenCode would otherwise reset. */
  lastMessage?: UserMessage;
  /** The model's last words, which may say why it changed a test. */
  lastText = '';
  /** A hold came since the user last spoke. */
  wasHeld = false;
  /** The pending request that asks goald whether the agent may stop. */
  check?: { controller: AbortController; done: Promise<void> };
  /** Ends the wait with which goald wakes the session. */
  waking?: AbortController;
  readonly #reports = new Serial();
  readonly #unwritten: string[] = [];
  readonly #viewOpensAt = performance.now() + VIEW_OPENS_MS;
  readonly #early: Notice[] = [];

  constructor(host: Host, id: string, info?: SessionInfo) {
    const { pid, directory: cwd, env, node } = host;
    this.host = host;
    // In a server, only this rule shows that `opencode run --attach` made the session: nobody is there to ask.
    const asksNobody = info?.permission?.some(
      ({ permission, action }) => permission === 'question' && action === 'deny',
    );
    this.isHeadless = host.isOneShot || !!asksNobody;
    const offer = {
      model: () => this.lastMessage && `${this.lastMessage.model.providerID}/${this.lastMessage.model.modelID}`,
      onStart: () => this.notify({ kind: 'other', text: 'goald: a reviewer is reading the change…' }),
    };
    this.identity = { host: 'opencode', id, pid, cwd, env, node, offer };
    this.context = new Context(this.identity);
  }

  get isAtRest(): boolean {
    return !this.turn.isUnderWay && !this.check && this.subagents.size === 0;
  }

  /** OpenCode does not wait for one event's hook before the next, so reports are put in order here. */
  report(event: SessionEventInput, more: { subagent?: boolean; signal?: AbortSignal } = {}): Promise<SessionReply> {
    this.isHeard = event.type !== 'end';
    const send = async () =>
      this.#take(event, await report(this.identity, { event, subagent: more.subagent }, more.signal));
    // A stop may wait minutes for the checks, so it waits its turn but later reports do not wait for it.
    return event.type === 'stop' ? this.#reports.idle.then(send) : this.#reports.run(send);
  }

  #take({ type }: SessionEventInput, reply: SessionReply): SessionReply {
    const { context, notice, bell, hold } = reply;
    if (type === 'start') this.context.greet(context);
    else this.context.add(context);
    if (bell) this.host.write(BELL);
    const notices = noticesOf(reply);
    if (!notice || notices.every(({ kind }) => kind === 'no_goal')) return reply;
    this.notify(...notices);
    // A toast fades. How a run ended, and a draft that can be approved, must stay to be read.
    if ((type === 'stop' && !hold) || notices.some(({ kind }) => kind === 'draft')) this.keep(notice);
    return reply;
  }

  /** Shows a toast. Notices that arrive before the session's view opens are shown together once it has. */
  notify(...notices: Notice[]): void {
    const waitMs = this.host.isOneShot ? 0 : this.#viewOpensAt - performance.now();
    const show = (shown: Notice[]) =>
      toast(
        this.host,
        shown.map(({ text }) => text).join('\n'),
        shown.map(({ kind }) => kind),
      );
    if (waitMs <= 0) void show(notices);
    else if (this.#early.push(...notices) === notices.length) setTimeout(show, waitMs, this.#early).unref();
  }

  /** Keeps a notice for the transcript, until the next `write`. */
  keep(text: string): void {
    if (!this.host.isOneShot) this.#unwritten.push(text);
  }

  /** Shows the user what was kept. Not during a turn, where any new message costs a request to the model. */
  async write(): Promise<void> {
    if (this.turn.isUnderWay || this.#unwritten.length === 0) return;
    const parts = [forUser(this.#unwritten.splice(0).join('\n\n'))];
    await this.host.client.session.prompt(this.prompt(parts, { noReply: true }));
  }

  prompt(parts: TextInput[], more: Partial<Prompt['body']>): Prompt {
    const { agent, model, system } = this.lastMessage ?? {};
    const body = { agent, model, variant: model?.variant, system, parts, ...more };
    return { path: { id: this.identity.id }, body, throwOnError: true };
  }

  /** Gives up the pending stop request, so that its answer cannot start another turn. */
  async dropCheck(): Promise<void> {
    this.check?.controller.abort();
    await this.check?.done;
  }

  async end(reason: 'user' | 'other' | 'deleted'): Promise<void> {
    this.isStarted = false;
    this.waking?.abort();
    await this.dropCheck();
    await this.report({ type: 'end', reason });
  }
}
