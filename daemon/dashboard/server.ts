import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { FastifyError, FastifyInstance } from 'fastify';
import * as z from 'zod';
import { isGoalError } from '../../shared/errors.ts';
import { parseInput } from '../../shared/goal/terms.ts';
import { milestones, readHistory, summarizeGoals } from '../../shared/project/history.ts';
import type { Env } from '../../shared/project/paths.ts';
import type { Changes } from '../runtime/changes.ts';
import type { IdleTimer } from '../runtime/idle-timer.ts';
import type { Shutdown } from '../runtime/shutdown.ts';
import { streamEvents } from '../server/event-stream.ts';
import type { createFastify } from '../server/fastify.ts';
import type { Health } from '../telemetry/health.ts';
import { press, selectorOf } from './buttons.ts';
import { objectionTo, SAFETY_HEADERS } from './gate.ts';
import { followTrails } from './trail.ts';
import { outputOf, type Sources, viewOf } from './view.ts';

export interface ServerParts extends Omit<Sources, 'trails'> {
  changes: Changes;
  idleTimer: IdleTimer;
  shutdown: Shutdown;
  health: Health;
  /** Handed in, since this bundle would otherwise load its own copy of fastify. */
  createApp: typeof createFastify;
}

declare const __PROGRAMS__: string;

const MAX_BODY_BYTES = 64 * 1024;
/** How long the daemon waits for a new link to be opened. */
const INVITATION_MS = 10 * 60_000;

const ASSETS = {
  '/': ['index.html', 'text/html'],
  '/main.js': ['main.js', 'text/javascript'],
  '/style.css': ['style.css', 'text/css'],
  '/icon.svg': ['icon.svg', 'image/svg+xml'],
} as const;

const querySchema = z.object({ goal: z.string().default(''), criterion: z.string().default('') });
const queryOf = ({ query }: { query: unknown }) => parseInput(querySchema, query);

async function addRoutes(
  app: FastifyInstance,
  sources: ServerParts & Sources,
  approverEnv: () => Env | undefined,
): Promise<void> {
  const { runtime, changes, idleTimer, store, health, ask } = sources;
  for (const [path, [name, type]] of Object.entries(ASSETS)) {
    // Read now, so that an upgrade on disk cannot give this daemon another build's page.
    const content = await readFile(`${__PROGRAMS__}/dashboard/${name}`);
    app.get(path, { prefixTrailingSlash: 'slash' }, (_request, reply) =>
      reply.type(`${type}; charset=utf-8`).send(content),
    );
  }
  app.get('/view', (request) => viewOf(sources, queryOf(request).goal || undefined));
  app.get('/review', async (request) => ask('goal.review', selectorOf(store, queryOf(request).goal)));
  app.get('/output', (request) => outputOf(sources, queryOf(request).goal, queryOf(request).criterion));
  app.get('/goals', () => summarizeGoals(readHistory(runtime.paths.history, { select: milestones })));
  app.get('/health', async () => health.snapshot());
  app.get('/events', { exposeHeadRoute: false }, (_request, reply) => {
    reply.raw.once('close', idleTimer.keepBusy());
    streamEvents(runtime, changes, reply);
  });
  app.post('/press', ({ body }) => press(sources, body, approverEnv()).then(() => ({})));
}

export async function serveDashboard(parts: ServerParts) {
  const { runtime, idleTimer, shutdown, createApp } = parts;
  const { log, clock, paths } = runtime;
  const token = randomBytes(24).toString('base64url');
  let approverEnv: Env | undefined;

  // The gate stands before fastify, so that a stranger reaches no parser and no route.
  const server = createServer((request, response) => {
    for (const [name, value] of Object.entries(SAFETY_HEADERS)) response.setHeader(name, value);
    const objection = objectionTo(request, token);
    if (objection) response.writeHead(403, { 'content-type': 'text/plain', connection: 'close' }).end(`${objection}\n`);
    else app.routing(request, response);
  });
  const app = createApp({ bodyLimit: MAX_BODY_BYTES });
  app.setErrorHandler((err: FastifyError, _request, reply) => {
    const status = isGoalError(err) ? (err.kind === 'bad_input' ? 400 : 409) : (err.statusCode ?? 500);
    if (status >= 500) log.error({ err }, 'the dashboard could not answer');
    return reply.code(status).send({ message: err.message });
  });
  app.get(`/${token}`, (_request, reply) => reply.redirect(`/${token}/`));
  const sources = { ...parts, trails: followTrails(paths.history) };
  await app.register((scope) => addRoutes(scope, sources, () => approverEnv), { prefix: `/${token}` });
  await app.ready();

  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  let endInvitation = () => {};
  shutdown.add(() => {
    endInvitation();
    server.close().closeAllConnections();
  });
  log.info({ port }, 'serving the dashboard');

  return {
    invite(env: Env | undefined): string {
      approverEnv = env ?? approverEnv;
      endInvitation();
      const release = idleTimer.keepBusy();
      const cancel = clock.after(INVITATION_MS, () => endInvitation());
      endInvitation = () => {
        endInvitation = () => {};
        cancel();
        release();
      };
      return `http://127.0.0.1:${port}/${token}/`;
    },
  };
}
