import fs from 'node:fs';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { openProject, type Project } from '../support/project.ts';
import { scratchProject, writeFiles } from '../support/scratch.ts';
import { PASSWORD, startNeo4j } from './server.ts';

let neo4j: Awaited<ReturnType<typeof startNeo4j>>;
const empty = () => neo4j.query('MATCH (n) DETACH DELETE n');
beforeAll(async () => {
  neo4j = await startNeo4j();
});
beforeEach(async () => void (await empty()));
afterAll(() => neo4j?.remove());

const config = (more = {}) => ({ neo4j: { uri: `bolt://${neo4j.host}`, password: PASSWORD, ...more } });
const configure = ({ home }: { home: string }, more = {}) =>
  writeFiles(home, { '.config/goald/config.json': JSON.stringify(config(more)) });

/** Lets the time pass, and every attempt to write that it brings. */
async function feed(project: Project, ms = 4_000) {
  for (let passed = 0; passed < ms; passed += 2_000) await project.pass(2_000).then(() => project.graphIdle());
}

async function expectComplete(project: Pick<Project, 'history' | 'root'>) {
  const trail = await neo4j.query(
    `MATCH (:Project {root: $root})-[:HAS_GOAL*0..1]->(owner)-[:HAS_PROGRESS]->(n:Progress)
     RETURN n.seq AS seq, owner.id AS goal_id, n.action AS action, n.note AS note, n.via AS via ORDER BY seq`,
    { root: project.root },
  );
  const history = project.history();
  expect(history.length).toBeGreaterThan(0);
  expect(trail).toEqual(
    history.map(({ seq, goal_id, action, note, actor }) => ({ seq, goal_id, action, note, via: actor.via })),
  );
}

const goals = () =>
  neo4j.query(`MATCH (g:Goal) RETURN g.statement AS statement, g.status AS status, g.how AS how, g.holds AS holds,
    COLLECT { MATCH (g)-[:CONTAINS]->(c:Criterion) RETURN c.id + ' ' + c.status ORDER BY c.id } AS criteria,
    COLLECT { MATCH (g)-[:HAS_TASK]->(t:Task) RETURN t.id + ' ' + t.status ORDER BY t.id } AS tasks ORDER BY statement`);

describe('the graph', () => {
  test('ends complete when the server is stopped mid-goal and started again', async () => {
    const project = await openProject({ userConfig: config() });
    await project.set();
    await project.ctl('task', 'add', 'Mend it');
    await project.ctl('criterion', 'add', 'A passing fancy');
    await feed(project);
    const before = { status: 'active', criteria: ['c1 pending', 'c2 pending'], tasks: ['t1 pending'] };
    expect(await goals()).toMatchObject([before]);

    await neo4j.stop();
    try {
      await project.ctl('criterion', 'remove', 'c2');
      const agent = await project.worker();
      expect((await agent.stop()).hold).toContain('Goal not achieved');
      await feed(project);
      await agent.ctl('task', 'done', 't1');
      await agent.edit({ 'app.txt': 'fixed' });
      expect((await agent.stop()).notice).toContain('Goal achieved');
      expect((await project.ctl('stats', '--all')).out).toContain('From this machine only');
    } finally {
      await neo4j.start();
    }
    await feed(project, 20_000);

    const after = {
      statement: 'Fix the app',
      status: 'achieved',
      how: 'proven',
      holds: 1,
      criteria: ['c1 met'],
      tasks: ['t1 done'],
    };
    expect(await goals()).toEqual([after]);
    expect(await neo4j.query('MATCH (c:Criterion) RETURN c.id AS id')).toEqual([{ id: 'c1' }]);
    await expectComplete(project);
    expect(project.logs().map(({ msg }) => msg)).toContain('Neo4j has caught up');
    expect(JSON.stringify(project.logs())).not.toContain('w#rd');
  });

  test('catches up after a late set-up, a wrong password and an emptied database, and never doubles', async () => {
    const project = await openProject();
    await project.set('First');
    await project.set('Second', '--replace', '--yes');
    await feed(project);
    configure(project, { password: 'wrong-password' });
    await feed(project, 2_000);
    expect((await project.ctl('logs')).out).toMatch(/Neo4j is behind.*unauthorized/);
    configure(project);
    await feed(project);
    await expectComplete(project);

    await empty();
    await feed(project, 302_000);
    await expectComplete(project);

    for (const offset of [0, 17, 1e9]) {
      await neo4j.query('MATCH (p:Project) SET p.offset = toInteger($offset)', { offset });
      await project.ctl('note', `after ${offset}`);
      await feed(project);
      await expectComplete(project);
    }
    expect(await goals()).toMatchObject([
      { statement: 'First', how: 'replaced' },
      { statement: 'Second', how: null },
    ]);
  });

  test('takes a long history with a damaged line, and text stays text', async () => {
    const project = await openProject({
      userConfig: config({ uri: `neo4j://neo4j:${PASSWORD}@${neo4j.host}`, password: undefined }),
    });
    const statement = `"}) MATCH (n) DETACH DELETE n // '$x\` 目标 🎯`;
    await project.set(statement);
    await project.stopDaemon();
    const { goal: _goal, ...last } = project.history().at(-1);
    const lines = Array.from(
      { length: 6_000 },
      (_, index) => `${JSON.stringify({ ...last, seq: last.seq + index + 1, action: 'note' })}\n`,
    );
    fs.appendFileSync(project.paths.history, lines.with(3_000, '{"seq":30\n').join(''));
    await project.restart();
    await feed(project);
    expect(await goals()).toMatchObject([{ statement }]);

    const elsewhere = scratchProject({ userConfig: config() });
    const [{ timeline }] = (await elsewhere.run('goalctl', ['history', last.goal_id, '--all', '--json'])).json.goals;
    expect(timeline).toHaveLength(last.seq + 5_999);
  });

  test('a short-lived daemon flushes as it closes, and --all covers every machine once', async () => {
    const [here, there] = [scratchProject({ userConfig: config() }), scratchProject({ userConfig: config() })];
    for (const [project, statement, ending] of [
      [here, 'Here', 'achieved'],
      [there, 'There', 'abandon'],
    ] as const) {
      await project.run('goalctl', ['set', statement]);
      await project.run('goalctl', [ending, '--yes']);
      await project.run('goalctl', ['daemon', 'stop']);
      await expectComplete(project);
    }
    await neo4j.query('CREATE (:Project)-[:HAS_GOAL]->(:Goal {statement: "Of another tool"})');

    const ctl = (...args: string[]) => here.run('goalctl', args);
    const all = (await ctl('history', '--all', '--json')).json;
    const theirs = (await there.run('goalctl', ['history', '--json'])).json.goals[0];
    expect(all.source).toBe('neo4j');
    expect(all.goals).toHaveLength(2);
    expect(all.goals).toContainEqual(theirs);
    expect((await ctl('stats', '--all', '--json')).json).toMatchObject({
      goals: 2,
      overridden_rate: 0.5,
      verified_rate: 0,
    });
    const { out } = await ctl('history', theirs.id, '--all');
    expect(out).toMatch(/ set +There +by tester \(terminal\)/);
    expect(out).toContain(`Neo4j at bolt://${neo4j.host}`);
  });
});
