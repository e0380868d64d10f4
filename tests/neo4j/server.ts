import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { fileURLToPath } from 'node:url';
import { auth, driver } from 'neo4j-driver';
import { freePort } from '../support/free-port.ts';

const JARS = fileURLToPath(new URL('../../.cache/neo4j', import.meta.url));

export const PASSWORD = 'p@ss/w#rd-91';

/** A real Neo4j of the test's own, on loopback only. It keeps its data and its port across a restart. */
export async function startNeo4j() {
  if (!fs.existsSync(JARS)) throw new Error('Neo4j is missing. Run .ci/neo4j, which fetches it.');
  const home = fs.mkdtempSync(`${tmpdir()}/goald-neo4j-`);
  const host = `127.0.0.1:${await freePort()}`;
  const settings = {
    'server.default_listen_address': '127.0.0.1',
    'server.default_advertised_address': '127.0.0.1',
    'server.bolt.listen_address': host,
    'server.bolt.advertised_address': host,
    'server.http.enabled': false,
    'server.https.enabled': false,
    'dbms.usage_report.enabled': false,
    'server.bolt.telemetry.enabled': false,
    'client.allow_telemetry': false,
    'server.memory.pagecache.size': '64m',
    'db.tx_log.preallocate': false,
  };
  const lines = Object.entries(settings).map(([name, value]) => `${name}=${value}\n`);
  fs.writeFileSync(`${home}/neo4j.conf`, lines.join(''));
  let child: ChildProcess | undefined;

  function start(): Promise<void> {
    const options = ['-Xmx768m', '-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1', '-cp', `${JARS}/*`];
    const main = [
      'org.neo4j.server.CommunityEntryPoint',
      `--home-dir=${home}`,
      `--config-dir=${home}`,
      '--console-mode',
    ];
    const server = spawn('java', [...options, ...main], { cwd: home, env: { PATH: process.env.PATH, HOME: home } });
    child = server;
    return new Promise((resolve, reject) => {
      let output = '';
      const read = (chunk: Buffer) => (output += chunk).includes('Started.') && resolve();
      server.stdout.on('data', read);
      server.stderr.on('data', read);
      server.on('error', reject).on('close', () => reject(new Error(`Neo4j did not start:\n${output}`)));
    });
  }

  async function stop(signal: NodeJS.Signals = 'SIGKILL'): Promise<void> {
    if (child?.kill(signal)) await once(child, 'close');
    child = undefined;
  }

  async function query(cypher: string, parameters = {}, { password = PASSWORD, database = 'neo4j' } = {}) {
    const options = { disableLosslessIntegers: true, telemetryDisabled: true };
    const connection = driver(`bolt://${host}`, auth.basic('neo4j', password), options);
    try {
      return (await connection.executeQuery(cypher, parameters, { database })).records.map((record) =>
        record.toObject(),
      );
    } finally {
      await connection.close();
    }
  }

  async function remove(): Promise<void> {
    await stop();
    fs.rmSync(home, { recursive: true, force: true });
  }

  try {
    await start();
    const firstLogin = { password: 'neo4j', database: 'system' };
    await query('ALTER CURRENT USER SET PASSWORD FROM "neo4j" TO $password', { password: PASSWORD }, firstLogin);
  } catch (error) {
    await remove();
    throw error;
  }
  return { host, start, stop, query, remove };
}
