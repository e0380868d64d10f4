import { readFile } from 'node:fs/promises';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import * as z from 'zod';
import { parseInput } from '../../shared/goal/terms.ts';
import type { Changes } from '../runtime/changes.ts';
import { streamEvents } from '../server/event-stream.ts';
import type { Health } from '../telemetry/health.ts';
import type { Audience } from './audience.ts';
import { press } from './buttons.ts';
import { diffOf } from './diff.ts';
import { outputOf } from './output.ts';
import { pastGoals } from './past-goals.ts';
import { placeOf, presentGoal, type Sources, selectorOf } from './places.ts';
import { viewOf } from './view.ts';

export interface RouteParts extends Sources {
  changes: Changes;
  health: Health;
  audience: Audience;
}

declare const __PROGRAMS__: string;

const ASSETS = {
  '/': ['index.html', 'text/html'],
  '/main.js': ['main.js', 'text/javascript'],
  '/style.css': ['style.css', 'text/css'],
  '/icon.svg': ['icon.svg', 'image/svg+xml'],
} as const;

const name = z.string().default('');
const querySchema = z.object({ run: name, goal: name, criterion: name });

export async function addRoutes(app: FastifyInstance, parts: RouteParts): Promise<void> {
  const { runtime, changes, health, audience, programs } = parts;
  for (const [path, [name, type]] of Object.entries(ASSETS)) {
    // Read now, so that an upgrade on disk cannot give this daemon another build's page.
    const content = await readFile(`${__PROGRAMS__}/dashboard/${name}`);
    app.get(path, { prefixTrailingSlash: 'slash' }, (_request, reply) =>
      reply.type(`${type}; charset=utf-8`).send(content),
    );
  }
  function subjectOf({ query }: FastifyRequest) {
    const { run, goal, criterion } = parseInput(querySchema, query);
    return { place: placeOf(parts, run), goal, criterion };
  }
  app.get('/view', (request) => viewOf(parts, subjectOf(request)));
  app.get('/diff', (request) => diffOf(parts, subjectOf(request)));
  app.get('/output', (request) => outputOf(parts, subjectOf(request)));
  app.get('/review', async (request) => {
    const { place, goal } = subjectOf(request);
    return place.ask('goal.review', selectorOf(presentGoal(place, goal)));
  });
  app.get('/receipt', (request) => programs.goalctl(['receipt'], subjectOf(request).goal));
  app.get('/goals', () => pastGoals(parts));
  app.get('/health', async () => ({ ...health.snapshot(), version: changes.version }));
  app.get('/events', { exposeHeadRoute: false }, (_request, reply) => {
    reply.raw.once('close', audience.join());
    streamEvents(runtime, changes, reply);
  });
  app.post('/press', ({ body }) => press(parts, body));
}
