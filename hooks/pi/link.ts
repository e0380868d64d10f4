import type { Connection } from '../../client/connection/client.ts';
import { connectionOf, type HostSession, report } from '../../client/connection/session.ts';
import type { Env } from '../../shared/project/paths.ts';
import type { SessionEventInput, SessionReply } from '../../shared/rpc/events.ts';
import type { Caller } from '../../shared/rpc/methods.ts';
import { plain } from '../../shared/text.ts';
import type { Context, Pi, Tui } from './api.ts';

/** What the stub in .pi/extensions hands over. */
export interface Surroundings {
  tui: Tui;
  env: Env;
  /** The process's title, and its arguments. */
  commandLine: string[];
  node?: string;
  /** Past Pi, which sends an extension's output to stderr. */
  out(text: string): void;
  err(text: string): void;
  /** Makes a run with no UI exit 1. */
  fail(): void;
}

export const isHeadless = ({ mode }: Context): boolean => mode === 'print' || mode === 'json';

/** Joins one loaded extension to goald and to the user. Pi loads a new one for each session. */
export class Link {
  readonly pi: Pi;
  readonly around: Surroundings;
  /** What goald has said for the model, until the conversation next takes a message. */
  readonly news: string[] = [];
  /** Aborts with the session. A context throws after that, which in a timer would end Pi. */
  readonly closed: AbortSignal;

  constructor(pi: Pi, around: Surroundings) {
    this.pi = pi;
    this.around = around;
    const shutdown = new AbortController();
    this.closed = shutdown.signal;
    pi.on('session_shutdown', () => shutdown.abort());
  }

  session({ sessionManager, cwd, model, ui }: Context): HostSession {
    const { env, node } = this.around;
    const offer = {
      model: () => model && `${model.provider}/${model.id}`,
      onStart: () => ui.setWorkingMessage('A reviewer is reading the change…'),
    };
    return { host: 'pi', id: sessionManager.getSessionId(), pid: process.pid, cwd, env, node, offer };
  }

  connection(ctx: Context, via: Caller['via'] = 'hook'): Connection {
    return connectionOf(this.session(ctx), via);
  }

  /** Reports an event, and leaves the reply's notice to the caller. */
  async exchange(ctx: Context, event: SessionEventInput, signal?: AbortSignal): Promise<SessionReply> {
    const reply = await report(this.session(ctx), { event }, signal);
    // The greeting's terms are in the system prompt already.
    if (reply.context && event.type !== 'start') this.news.push(reply.context);
    if (reply.bell) this.ring(ctx);
    return reply;
  }

  async report(ctx: Context, event: SessionEventInput, signal?: AbortSignal): Promise<SessionReply> {
    const reply = await this.exchange(ctx, event, signal);
    this.tell(ctx, reply.notice);
    return reply;
  }

  tell({ hasUI, mode, ui }: Context, notice: string | undefined, type: 'info' | 'error' = 'info'): void {
    const text = plain(notice ?? '').trim();
    if (!text) return;
    if (!hasUI) this.around.err(`${text}\n`);
    // Pi dims a notice, which is too faint for a page of status.
    else ui.notify(mode === 'tui' && type === 'info' ? ui.theme.fg('text', text) : text, type);
  }

  /** What a dialog can hold of its subject. Pi's terminal cuts a tall one off, so there the text goes above it. */
  present(ctx: Context, subject: string): string {
    if (ctx.mode !== 'tui' || !subject) return plain(subject);
    this.tell(ctx, subject);
    return 'It is shown in full above.';
  }

  ring({ mode }: Context): void {
    if (mode === 'tui') this.around.out('\u0007');
    else if (mode === 'print') this.around.err('\u0007');
  }
}
