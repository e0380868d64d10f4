import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { projectPaths } from '../../shared/project/paths.ts';
import type { Connection } from '../connection/client.ts';
import { call } from '../connection/client.ts';
import { type Context, type Run, textFlag } from './command.ts';
import { placeOf, runNamed } from './runs/place.ts';

const IS_MAC = process.platform === 'darwin';

const hasScreen = ({ env }: Connection) => (IS_MAC ? !env.SSH_CONNECTION : !!(env.DISPLAY || env.WAYLAND_DISPLAY));

/**
 * Every user of the machine can read a program's arguments,
 * so the browser gets a private file that leads to the link.
 */
function openBrowser({ paths, env }: Connection, url: string): void {
  const file = `${paths.runtime}/dashboard.html`;
  const page = `<!doctype html><title>goald</title><meta http-equiv="refresh" content="0;url=${url}">\n`;
  writeFileSync(file, page, { mode: 0o600 });
  spawn(IS_MAC ? 'open' : 'xdg-open', [file], { env, detached: true, stdio: 'ignore' })
    // The link is printed either way.
    .on('error', () => {})
    .unref();
}

/** A run's own daemon stops when the run parks, so its page is served from the checkout that started it. */
function pageMeant({ connection, flags }: Context): { daemon: Connection; hash: string } {
  const name = textFlag(flags, 'run');
  if (name === undefined) return { daemon: connection, hash: '' };
  const { id, checkout } = runNamed(placeOf(connection), name);
  return { daemon: { ...connection, paths: projectPaths(checkout, connection.env) }, hash: `#runs/${id}` };
}

export const dashboard: Run = async (context) => {
  const { flags, isLive, paint } = context;
  const { daemon: connection, hash } = pageMeant(context);
  const url = (await call(connection, 'dashboard.open', { env: connection.env, renew: !!flags.renew })).url + hash;
  if (isLive && !flags['no-open'] && hasScreen(connection)) openBrowser(connection, url);
  const caution = 'Keep the link to yourself: it acts as you on this machine, until `goalctl dashboard --renew`.';
  return { text: `${url}\n${paint('dim', caution)}`, json: { url } };
};
