import { describe, expect, test } from 'vitest';
import { Database } from '../../../shared/graph/database.ts';
import { brokenServer } from '../../support/listener.ts';
import { openProject } from '../../support/project.ts';
import { eventually, writeFiles } from '../../support/scratch.ts';
import { http } from '../../support/socket.ts';

const PASSWORD = 'p@ss/w#rd-91';

describe('ERR-014: Neo4j fails', () => {
  test.each([
    ['its own key', (host: string) => ({ uri: `bolt://${host}`, password: PASSWORD })],
    ['the URI', (host: string) => ({ uri: `neo4j://neo4j:${PASSWORD}@${host}` })],
    ['a URI that is wrong', (host: string) => ({ uri: `http://neo4j:${PASSWORD}@${host}` })],
  ])('the goal goes on, and the error is logged once, without the password in %s', async (_where, configOf) => {
    const { host } = await brokenServer('hangs up');
    const project = await openProject({ userConfig: { neo4j: configOf(host) } });
    await project.set();
    for (const ms of [2_000, 4_000, 8_000]) await project.pass(ms).then(() => project.graphIdle());
    const agent = await project.worker();
    await agent.edit({ 'app.txt': 'fixed' });
    await agent.stop();
    expect(project.context().state.goal.status).toBe('achieved');
    expect((await http(project, '/metrics')).text).toContain('goald_neo4j_failing 1');

    const all = await project.ctl('history', '--all');
    expect(all).toMatchObject({
      code: 0,
      out: expect.stringMatching(/Fix the app\n\nFrom this machine only\. .*Neo4j/),
    });
    await project.stopDaemon();
    expect(project.logs().filter(({ level }) => level >= 50)).toMatchObject([
      { msg: expect.stringContaining('Neo4j is behind') },
    ]);
    expect(JSON.stringify([project.logs(), all])).not.toContain('w#rd');
  });

  test('a late set-up is noticed, and retries slow down and do not keep an idle daemon alive', async () => {
    const { host, seen } = await brokenServer('hangs up');
    const project = await openProject();
    await project.set('Anything');
    await project.pass(4_000);
    await project.ctl('abandon', '--yes');
    writeFiles(project.home, { '.config/goald/config.json': JSON.stringify({ neo4j: { uri: `bolt://${host}` } }) });
    for (let tick = 0; tick < 31; tick++) await project.clock.advance(2_000).then(() => project.graphIdle());
    await project.daemonStopped();
    expect(seen.connections).toBeGreaterThan(2);
    expect(seen.connections).toBeLessThan(15);
  });

  test('a server that never answers holds up no Stop, and not the close', async () => {
    const { host, seen } = await brokenServer('never answers');
    const project = await openProject({ userConfig: { neo4j: { uri: `bolt://${host}` } } });
    await project.set();
    await project.pass(2_000);
    await eventually(() => seen.connections);
    expect((await (await project.worker()).stop()).hold).toContain('Goal not achieved');
    await project.stopDaemon();
  });

  test.each(['bolt', 'neo4j', 'bolt+s', 'neo4j+ssc'])(
    'a silent server is given up on, and no %s socket stays open',
    async (scheme) => {
      const { host, seen } = await brokenServer('never answers');
      const uri = `${scheme}://${host}`;
      const database = new Database({ uri, user: 'neo4j' }, 200);
      await expect(database.transact('READ', (query) => query('RETURN 1'))).rejects.toThrow(`Neo4j at ${uri}`);
      await eventually(() => seen.connections);
      database.close();
      await eventually(() => seen.closed === seen.connections);
    },
  );
});
