import fastify, { type FastifyInstance, type FastifyServerOptions } from 'fastify';

function noSchemas(): never {
  throw new Error('Routes validate with zod, and take no schema.');
}

/** fastify without its schema compilers, which take a third of the daemon's start. The build leaves them out. */
export const createFastify = (options: FastifyServerOptions): FastifyInstance =>
  fastify({
    ...options,
    schemaController: { compilersFactory: { buildValidator: noSchemas, buildSerializer: noSchemas } },
  });
