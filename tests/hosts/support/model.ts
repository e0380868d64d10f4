import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** `input` leaves out `cached`. */
export interface Usage {
  input: number;
  cached: number;
  output: number;
}

/** One answer of the model, in no host's words. It calls at most one tool, and with none it ends the agent's turn. */
export interface Turn {
  say?: string;
  shell?: string;
  /** The path is relative to the project. */
  write?: { path: string; content: string };
  /** One of goald's own tools, such as block_goal. */
  goald?: { name: string; args?: object };
  /** Any other tool, by the host's name for it. */
  tool?: { name: string; args?: object };
  /** `fields` go beside the message, where the wire is OpenAI's. */
  error?: { status: number; message: string; fields?: object; headers?: Record<string, string> };
  usage?: Partial<Usage>;
}

/** A function runs when its request arrives, and the host waits for it. */
export type Step = Turn | ((request: ModelRequest) => Turn | Promise<Turn>);

export interface ModelRequest {
  /** Unique, also across restarts of a host. For message and call ids. */
  id: string;
  path: string;
  body: any;
  /** Every string in the body, one a line. */
  text: string;
}

export type Reply = { status?: number; json: unknown } | { sse: { event?: string; data: unknown }[] };

/** A provider's wire format. */
export interface Wire {
  /** False for titles, summaries, token counts and the like, which get SUMMARY and leave the script alone. */
  isTurn(request: ModelRequest): boolean;
  reply(turn: Turn & { usage: Usage }, request: ModelRequest, projectRoot: string): Reply;
}

export const SUMMARY = 'A scripted summary of the conversation so far.';
const SIDE_TURN: Turn = { say: SUMMARY, usage: { input: 0, cached: 0, output: 0 } };
const USUAL: Usage = { input: 100, cached: 0, output: 20 };

const stringsOf = (value: unknown): string[] =>
  typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(stringsOf);

function send(response: ServerResponse, reply: Reply, headers?: object): void {
  if ('json' in reply) {
    response
      .writeHead(reply.status ?? 200, { 'content-type': 'application/json', ...headers })
      .end(JSON.stringify(reply.json));
    return;
  }
  const frames = reply.sse.map(
    ({ event, data }) =>
      `${event ? `event: ${event}\n` : ''}data: ${typeof data === 'string' ? data : JSON.stringify(data)}\n\n`,
  );
  response.writeHead(200, { 'content-type': 'text/event-stream' }).end(frames.join(''));
}

/** A step that keeps the host waiting until `release`, or for ever. */
export function hang() {
  let arrive = () => {};
  let release = (_turn: Turn) => {};
  const reached = new Promise<void>((resolve) => (arrive = resolve));
  const answer = new Promise<Turn>((resolve) => (release = resolve));
  const step: Step = () => {
    arrive();
    return answer;
  };
  return { step, reached, release };
}

/** A scripted model on loopback, until the test ends. */
export async function startModel(wire: Wire, projectRoot: string) {
  const script: Step[] = [];
  const requests: ModelRequest[] = [];
  const sideRequests: ModelRequest[] = [];
  const faults: unknown[] = [];
  let afterwards: Step = { say: 'The script is over.' };
  let count = 0;

  const server = createServer(async (incoming, response) => {
    const raw = await readText(incoming).catch(() => undefined);
    if (raw === undefined) return;
    try {
      const body = JSON.parse(raw || '{}');
      const request = { id: `${port}x${++count}`, path: incoming.url ?? '', body, text: stringsOf(body).join('\n') };
      const isTurn = wire.isTurn(request);
      (isTurn ? requests : sideRequests).push(request);
      const step = isTurn ? (script.shift() ?? afterwards) : SIDE_TURN;
      const turn = typeof step === 'function' ? await step(request) : step;
      send(
        response,
        wire.reply({ ...turn, usage: { ...USUAL, ...turn.usage } }, request, projectRoot),
        turn.error?.headers,
      );
    } catch (fault) {
      faults.push(fault);
      send(response, { status: 400, json: { error: { message: String(fault) } } });
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  onTestFinished(() => {
    server.close().closeAllConnections();
    if (faults.length > 0) throw faults[0];
  });

  return {
    url: `http://127.0.0.1:${port}`,
    /** The requests that took a step of the script, in order. */
    requests,
    sideRequests,
    play: (...steps: Step[]) => void script.push(...steps),
    /** Answers every request once the script has run out. */
    forever: (step: Step) => void (afterwards = step),
  };
}
