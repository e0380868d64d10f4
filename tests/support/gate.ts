import { EventEmitter, on, once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';

/** The check's side: `node gate.cjs` tells the test that it has started, and ends as the test says. */
export const GATE_FILES = {
  'gate.cjs': `const socket = require('node:net').connect(process.env.HOME + '/gate');
socket.write(String(process.pid));
require('node:readline').createInterface(socket).on('line', (line) => {
  const { code, output } = JSON.parse(line);
  process.stdout.write(output, () => code === undefined || process.exit(code));
});
`,
};

export const GATE = 'node gate.cjs';

interface GateRun {
  pid: number;
  ended: Promise<unknown>;
  print(output: string): void;
  finish(code: number, output?: string): void;
}

/** A check that the test steers. */
export async function openGate({ home }: { home: string }) {
  const arrivals = new EventEmitter();
  const queue = on(arrivals, 'run');
  const sockets: Socket[] = [];
  const server = createServer((socket) => {
    sockets.push(socket.on('error', () => {}));
    const ended = new Promise((resolve) => socket.on('close', resolve));
    const finish = (code?: number, output = '') => void socket.write(`${JSON.stringify({ code, output })}\n`);
    const print = (output: string) => finish(undefined, output);
    socket.once('data', (pid) => arrivals.emit('run', { pid: Number(pid), ended, finish, print }));
  });
  await once(server.listen(`${home}/gate`), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return {
    get runs() {
      return sockets.length;
    },
    /** The next run, once it has started. */
    started: async (): Promise<GateRun> => (await queue.next()).value[0],
  };
}
