import { auth, type Driver, driver } from 'neo4j-driver';
import { badInput, messageOf } from '../errors.ts';
import type { UserConfig } from '../project/user-config.ts';
import { clip, oneLine } from '../text.ts';
import { OwnedSockets } from './sockets.ts';

export type GraphConfig = NonNullable<UserConfig['neo4j']>;

/** Text reaches the database only as a parameter. A BigInt is stored as an integer. */
export type Query = <Row>(cypher: string, parameters?: object) => Promise<Row[]>;

/** Up to the last @, because people paste passwords into a URI without escaping them. */
const URI = /^((?:neo4j|bolt)(?:\+s|\+ssc)?:\/\/)(?:([^:]*)(?::(.*))?@)?([\w.:[\]-]+)\/?(\?[^@]*)?$/i;

function decoded(text: string | undefined): string | undefined {
  try {
    return text && decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The user's Neo4j database. No error that leaves it holds the password. */
export class Database {
  readonly #driver: Driver;
  readonly #sockets = new OwnedSockets();
  readonly #name: string | undefined;
  readonly #password: string | undefined;
  readonly #limitMs: number;
  /** The URI with no credentials, fit to show. */
  readonly address: string;

  /** `limitMs`: how long a transaction may take, connecting included. */
  constructor({ uri, user, password, database }: GraphConfig, limitMs: number) {
    const [, scheme, uriUser, uriPassword, host, routing = ''] = URI.exec(uri.trim()) ?? [];
    if (!scheme) throw badInput('neo4j.uri in your config is not a Neo4j address. Write it as neo4j://HOST:7687.');
    this.address = `${scheme.toLowerCase()}${host}`;
    this.#name = database;
    this.#password = password ?? decoded(uriPassword);
    this.#limitMs = limitMs;
    const token = this.#password ? auth.basic(decoded(uriUser) || user, this.#password) : undefined;
    this.#driver = driver(this.address + routing, token, {
      connectionTimeout: limitMs,
      connectionAcquisitionTimeout: limitMs,
      disableLosslessIntegers: true,
      telemetryDisabled: true,
    });
  }

  async transact<Value>(mode: 'READ' | 'WRITE', work: (query: Query) => Promise<Value>): Promise<Value> {
    const session = this.#driver.session({ database: this.#name, defaultAccessMode: mode });
    // Not a managed transaction, which would try again by itself: the callers decide when to.
    const run = async () => {
      const transaction = await session.beginTransaction();
      const value = await work(async <Row>(cypher: string, parameters = {}) => {
        const { records } = await transaction.run(cypher, parameters);
        return records.map((record) => record.toObject() as Row);
      });
      await transaction.commit();
      return value;
    };
    let timer: NodeJS.Timeout | undefined;
    // The driver waits for ever on a server that has frozen.
    const silence = new Promise<never>((_resolve, reject) => {
      timer = setTimeout(() => reject(new Error(`no answer in ${this.#limitMs / 1000} s`)), this.#limitMs);
    });
    try {
      return await Promise.race([this.#sockets.track(run), silence]);
    } catch (error) {
      const { code } = error as { code?: string };
      // The driver puts general advice before the cause, and its routing table after it.
      const cause = messageOf(error).replace(/^.*Caused by: | (Last known|Known) routing table.*/gs, '');
      const told = this.#password ? cause.replaceAll(this.#password, '***') : cause;
      throw Object.assign(new Error(`Neo4j at ${this.address}: ${clip(oneLine(told), 300)}`), { code });
    } finally {
      clearTimeout(timer);
      session.close().catch(() => {});
    }
  }

  /** Does not wait, since the server may never answer. */
  close(): void {
    this.#driver.close().catch(() => {});
    // After the driver has had its turn to say goodbye.
    setImmediate(() => this.#sockets.close());
  }
}
