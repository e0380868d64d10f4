import http from 'node:http';
import https from 'node:https';
import { connect } from 'node:net';

const CONNECT_MS = 1_000;

/** Names under `.localhost` mean this machine, but not every system resolves them. */
const hostOf = ({ hostname }: URL) => hostname.replace(/^\[|\]$/g, '').replace(/^.+\.localhost$/, 'localhost');

export function isPortTaken(url: URL): Promise<boolean> {
  return new Promise((resolve) => {
    const port = Number(url.port || (url.protocol === 'https:' ? 443 : 80));
    const socket = connect({ host: hostOf(url), port, timeout: CONNECT_MS });
    const answer = (isTaken: boolean) => () => {
      socket.destroy();
      resolve(isTaken);
    };
    // On this machine a free port refuses at once, so silence means a listener that is stuck.
    socket.on('connect', answer(true)).on('timeout', answer(true)).on('error', answer(false));
  });
}

/** The status with which the address answers, if it does. No redirect is followed. */
export function statusAt(url: URL, signal: AbortSignal): Promise<number | undefined> {
  return new Promise((resolve) => {
    const headers = { host: url.host, accept: 'text/html, */*' };
    // A development server's certificate is its own, and nothing is read from the answer.
    const options = { hostname: hostOf(url), headers, signal, agent: false, rejectUnauthorized: false };
    (url.protocol === 'https:' ? https : http)
      .get(url, options, (response) => {
        resolve(response.statusCode);
        response.destroy();
      })
      .on('error', () => resolve(undefined));
  });
}
