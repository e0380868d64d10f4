import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import type { Connection } from '../connection/client.ts';
import { call } from '../connection/client.ts';
import type { Run } from './command.ts';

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

export const dashboard: Run = async ({ connection, flags, isLive, paint }) => {
  const { url } = await call(connection, 'dashboard.open', { env: connection.env, renew: !!flags.renew });
  if (isLive && !flags['no-open'] && hasScreen(connection)) openBrowser(connection, url);
  const caution = 'Keep the link to yourself: it acts as you on this machine, until `goalctl dashboard --renew`.';
  return { text: `${url}\n${paint('dim', caution)}`, json: { url } };
};
