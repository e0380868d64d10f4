import { useEffect, useState } from 'preact/hooks';
import type { Greeting } from '../api.ts';

// Whether the page has a daemon, and how it hears of news.

/** `replaced`: a server answers at this port, and does not know this link. */
export type Standing = 'connecting' | 'live' | 'lost' | 'replaced';

const GREETING_MS = 5_000;
const RETRY_MS = 1_000;

const token = location.pathname.split('/')[1] ?? '';
const tabs = new BroadcastChannel(token);
const listeners = new Set<() => void>();
/** `changes` counts the daemon's news. */
let connection: { standing: Standing; changes: number } = { standing: 'connecting', changes: 0 };
let listening = new AbortController();
let firstBuild: string | undefined;

function update(standing: Standing): void {
  connection = { standing, changes: connection.changes + 1 };
  for (const listener of [...listeners]) listener();
}

async function proofOf(challenge: string): Promise<string> {
  const bytes = (text: string) => new TextEncoder().encode(text);
  const key = await crypto.subtle.importKey('raw', bytes(token), { name: 'HMAC', hash: 'SHA-256' }, false, ['sign']);
  return btoa(String.fromCharCode(...new Uint8Array(await crypto.subtle.sign('HMAC', key, bytes(challenge)))));
}

/** Another program may have the port by now, so this request holds no token, and no other is sent before it. */
async function greet(): Promise<Standing> {
  const challenge = crypto.randomUUID();
  const init: RequestInit = { referrerPolicy: 'no-referrer', signal: AbortSignal.timeout(GREETING_MS) };
  const response = await fetch(`/hello?${challenge}`, init).catch(() => undefined);
  if (!response) return 'lost';
  const greeting: Greeting | undefined = await response.json().catch(() => undefined);
  if (greeting?.proof !== (await proofOf(challenge))) return 'replaced';
  firstBuild ??= greeting.build;
  // An upgraded daemon may not understand this page.
  if (greeting.build !== firstBuild) location.reload();
  return 'live';
}

function hear(news: 'changed' | 'broken'): void {
  if (news === 'broken') reconnect();
  else if (connection.standing === 'live') update('live');
}

/** A browser keeps only six connections to a server, so one tab holds the stream and tells the others. */
function listen(signal: AbortSignal): void {
  const holdStream = () =>
    new Promise<void>((release) => {
      if (signal.aborted) return release();
      const stream = new EventSource('events');
      const tell = (news: 'changed' | 'broken') => () => {
        tabs.postMessage(news);
        hear(news);
      };
      stream.addEventListener('changed', tell('changed'));
      stream.addEventListener('error', tell('broken'));
      signal.addEventListener('abort', () => {
        stream.close();
        release();
      });
    });
  navigator.locks.request(token, { signal }, holdStream).catch(() => {});
}

export async function connect(): Promise<void> {
  const standing = await greet();
  if (standing !== connection.standing) update(standing);
  if (standing !== 'live') return void setTimeout(connect, RETRY_MS);
  listening = new AbortController();
  listen(listening.signal);
}

/** For when the daemon has failed to answer. */
export function reconnect(): void {
  if (connection.standing !== 'live') return;
  listening.abort();
  update('connecting');
  void connect();
}

tabs.addEventListener('message', ({ data }) => hear(data));

export const isConnected = (): boolean => connection.standing === 'live';

export function useConnection() {
  const [known, setKnown] = useState(connection);
  useEffect(() => {
    const listener = () => setKnown(connection);
    listeners.add(listener);
    listener();
    return () => void listeners.delete(listener);
  }, []);
  return known;
}
