import { createServer } from 'node:http';
import type { FastifyError } from 'fastify';
import { isGoalError } from '../../shared/errors.ts';
import { MINUTE } from '../../shared/goal/limits.ts';
import type { Env } from '../../shared/project/paths.ts';
import type { IdleTimer } from '../runtime/idle-timer.ts';
import type { Shutdown } from '../runtime/shutdown.ts';
import type { createFastify } from '../server/fastify.ts';
import { Audience } from './audience.ts';
import { Board } from './board.ts';
import { answerAtGate } from './gate.ts';
import { listenAtLink, newLink, urlOf } from './link.ts';
import { Programs } from './programs.ts';
import { addRoutes, type RouteParts } from './routes.ts';
import { followTrails } from './trail.ts';
import { Watcher, type WatcherParts } from './watcher.ts';

type Made = 'audience' | 'board' | 'programs' | 'trails' | 'watcher';

export interface ServerParts extends Omit<RouteParts & WatcherParts, Made> {
  idleTimer: IdleTimer;
  shutdown: Shutdown;
  /** Handed in, since this bundle would otherwise load its own copy of fastify. */
  createApp: typeof createFastify;
}

const MAX_BODY_BYTES = 64 * 1024;
/** How long the daemon waits for a new link to be opened. */
const INVITATION_MS = 10 * MINUTE;
/** How long it waits for the last daemon's pages. A browser lets a hidden tab try once a minute. */
const RETURN_MS = 3 * MINUTE;

export async function serveDashboard(parts: ServerParts) {
  const { runtime, shutdown, createApp } = parts;
  const { log } = runtime;
  const audience = new Audience(parts);
  const board = new Board(runtime);
  const programs = new Programs(runtime);
  const watcher = new Watcher({ ...parts, audience, board });

  const app = createApp({ bodyLimit: MAX_BODY_BYTES });
  app.setErrorHandler((err: FastifyError, _request, reply) => {
    const status = isGoalError(err) ? (err.kind === 'bad_input' ? 400 : 409) : (err.statusCode ?? 500);
    if (status >= 500) log.error({ err }, 'the dashboard could not answer');
    return reply.code(status).send({ message: err.message });
  });
  app.get('/:token', (_request, reply) => reply.redirect(`/${link.token}/`));
  const routeParts = { ...parts, audience, board, programs, watcher, trails: followTrails() };
  await app.register((scope) => addRoutes(scope, routeParts), { prefix: '/:token' });
  await app.ready();

  // The gate stands before fastify, so that a stranger reaches no parser and no route.
  const server = createServer((request, response) => {
    if (!answerAtGate(request, response, link.token)) app.routing(request, response);
  });
  const close = () => {
    audience.close();
    watcher.close();
    server.close().closeAllConnections();
  };
  let link = await listenAtLink(runtime, server).catch((error) => {
    close();
    throw error;
  });
  audience.expect(RETURN_MS);
  if (shutdown.hasBegun) close();
  else shutdown.add(close);
  log.info({ port: link.port }, 'serving the dashboard');

  return {
    /** Gives the link. After `renew`, no earlier one works. */
    invite(env: Env | undefined, renew: boolean): string {
      programs.terminalEnv = env ?? programs.terminalEnv;
      if (renew) {
        link = newLink(runtime, link.port);
        server.closeAllConnections();
      }
      audience.expect(INVITATION_MS);
      return urlOf(link);
    },
  };
}
