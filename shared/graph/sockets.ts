import { AsyncLocalStorage } from 'node:async_hooks';
import { Socket } from 'node:net';

// The driver closes only connections whose handshake has ended, and has no option that gives out its sockets. Before
// Node 22, no diagnostics channel tells of a TLS socket. So `connect` itself tells whose work a socket was opened for.

const owners = new AsyncLocalStorage<OwnedSockets>();
const { connect } = Socket.prototype;
Socket.prototype.connect = function (this: Socket, ...args: unknown[]) {
  const socket: Socket = Reflect.apply(connect, this, args);
  owners.getStore()?.adopt(socket);
  return socket;
};

/** The sockets that some work has opened, so that they can be ended whatever the other side does. */
export class OwnedSockets {
  readonly #open = new Set<Socket>();
  #isClosed = false;

  track<Value>(work: () => Value): Value {
    return owners.run(this, work);
  }

  adopt(socket: Socket): void {
    this.#open.add(socket.once('close', () => this.#open.delete(socket)));
    if (this.#isClosed) this.close();
  }

  /** With an error, since otherwise the driver would go on waiting for them. */
  close(): void {
    this.#isClosed = true;
    for (const socket of this.#open) socket.on('error', () => {}).destroy(new Error('goald closed the connection'));
  }
}
