import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readFileSync } from 'node:fs';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import * as z from 'zod';
import { replaceFile } from '../../shared/project/durable.ts';
import type { Runtime } from '../runtime/runtime.ts';

const linkSchema = z.object({ port: z.int().min(1).max(65_535), token: z.string().regex(/^[\w-]{32}$/) });

/** The dashboard's address. It is stored, so that a tab or a bookmark outlives the daemon. */
export type Link = z.output<typeof linkSchema>;

const fileOf = ({ paths }: Runtime) => `${paths.state}/dashboard.json`;

export const urlOf = ({ port, token }: Link): string => `http://127.0.0.1:${port}/${token}/`;

function readLink(runtime: Runtime): Link | undefined {
  try {
    return linkSchema.parse(JSON.parse(readFileSync(fileOf(runtime), 'utf8')));
  } catch {
    return undefined;
  }
}

/** Throws if it cannot be stored, since the next daemon would then honour the old token. */
export function newLink(runtime: Runtime, port: number): Link {
  const link = { port, token: randomBytes(24).toString('base64url') };
  mkdirSync(runtime.paths.state, { recursive: true, mode: 0o700 });
  replaceFile(fileOf(runtime), JSON.stringify(link));
  return link;
}

const listen = (server: Server, port: number) => once(server.listen(port, '127.0.0.1'), 'listening');

/** Listens at the stored link. If another program has its port, that may have been sent the token, so both are new. */
export async function listenAtLink(runtime: Runtime, server: Server): Promise<Link> {
  const stored = readLink(runtime);
  if (stored && (await listen(server, stored.port).catch(() => undefined))) return stored;
  await listen(server, 0);
  return newLink(runtime, (server.address() as AddressInfo).port);
}
