import { EventEmitter, on, once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';

/** The check's side: `node gate.cjs` tells the test that it has started, and ends as the test says. */
export const GATE_FILES = {
  'gate.cjs': `const socket = require('node:net').connect(process.env.HOME + '/gate');
socket.write(String(process.pid));
socket.on('data', (data) => {
  const { code, output } = JSON.parse(data);
  process.stdout.write(output, () => process.exit(code));
});
`,
};

export const GATE = 'node gate.cjs';

/** A check that the test steers. */
export async function openGate({ home }: { home: string }) {
  const arrivals = new EventEmitter();
  const queue = on(arrivals, 'run');
  const sockets: Socket[] = [];
  const server = createServer((socket) => {
    sockets.push(socket.on('error', () => {}));
    const ended = new Promise((resolve) => socket.on('close', resolve));
    const finish = (code: number, output = '') => void socket.write(JSON.stringify({ code, output }));
    socket.once('data', (pid) => arrivals.emit('run', { pid: Number(pid), ended, finish }));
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
    started: async (): Promise<{ pid: number; ended: Promise<unknown>; finish(code: number, output?: string): void }> =>
      (await queue.next()).value[0],
  };
}
