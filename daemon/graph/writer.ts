import { statSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename } from 'node:path';
import { codeOf } from '../../shared/errors.ts';
import { Database, type GraphConfig } from '../../shared/graph/database.ts';
import { readLines } from '../../shared/lines.ts';
import type { HistoryEntry } from '../../shared/project/approved.ts';
import { historyKey, parseEntry, readHistory } from '../../shared/project/history.ts';
import type { Paths } from '../../shared/project/paths.ts';
import { rowsOf } from './rows.ts';
import { WholeGoals } from './whole-goals.ts';

/** How much of the history the database holds. It is kept there, so that it is lost together with the nodes. */
interface Cursor {
  offset: number;
  seq: number;
}

const TRANSACTION_MS = 60_000;

// The key has goald's name, so that the constraints bind no other Goal or Task in a shared database.
const CONSTRAINTS = ['Project', 'Goal', 'Criterion', 'Task', 'Progress'].map(
  (label) => `CREATE CONSTRAINT goald_${label} IF NOT EXISTS FOR (n:${label}) REQUIRE n.goald_key IS UNIQUE`,
);

const CURSOR = 'MATCH (p:Project {goald_key: $project}) RETURN p.offset AS offset, p.seq AS seq';

const ADVANCE = `
  MERGE (p:Project {goald_key: $project})
  WITH p, coalesce(p.offset, 0) AS offset
  SET p += $properties
  RETURN offset`;

const GOALS = `
  MATCH (p:Project {goald_key: $project})
  UNWIND $goals AS row
  MERGE (g:Goal {goald_key: row.key})
  SET g += row.properties
  MERGE (p)-[:HAS_GOAL]->(g)`;

const replaceChildren = (list: string, relationship: string, label: string) => `
  UNWIND $contents AS row
  MATCH (g:Goal {goald_key: row.key})
  FOREACH (gone IN [(g)-[:${relationship}]->(n:${label}) WHERE NOT n.goald_key IN [child IN row.${list} | child.key] | n] |
    DETACH DELETE gone)
  WITH g, row
  UNWIND row.${list} AS child
  MERGE (n:${label} {goald_key: child.key})
  SET n += child.properties
  MERGE (g)-[:${relationship}]->(n)`;

const CRITERIA = replaceChildren('criteria', 'CONTAINS', 'Criterion');
const TASKS = replaceChildren('tasks', 'HAS_TASK', 'Task');

const PROGRESS = `
  MATCH (p:Project {goald_key: $project})
  UNWIND $progress AS row
  OPTIONAL MATCH (g:Goal {goald_key: row.goal})
  WITH row, coalesce(g, p) AS owner
  MERGE (n:Progress {goald_key: row.key})
  SET n += row.properties
  MERGE (owner)-[:HAS_PROGRESS]->(n)`;

/** Copies one project's history into Neo4j. Copying any part of it again changes nothing. */
export class GraphWriter {
  readonly #paths: Paths;
  readonly #database: Database;
  readonly #goals: WholeGoals;
  #isPrepared = false;

  constructor(paths: Paths, config: GraphConfig) {
    this.#paths = paths;
    this.#goals = new WholeGoals(paths.history);
    this.#database = new Database(config, TRANSACTION_MS);
  }

  /** Writes all that the database lacks, calling back after each transaction. */
  async catchUp(onProgress: () => void): Promise<void> {
    const project = await historyKey(this.#paths);
    if (!project) return;
    const [stored] = await this.#database.transact('WRITE', (query) => query<Cursor>(CURSOR, { project }));
    let cursor = stored ?? { offset: 0, seq: 0 };
    if (!stored || !this.#isPrepared) await this.#prepare();
    const from = (await this.#fits(cursor)) ? cursor.offset : 0;
    for await (const { lines, end } of readLines(this.#paths.history, from)) {
      if (lines.length === 0) continue;
      const entries = await this.#goals.fillIn(lines.flatMap((line) => parseEntry(line) ?? []));
      const next = { offset: end, seq: entries.at(-1)?.seq ?? cursor.seq };
      await this.#write(project, entries, cursor, next);
      cursor = next;
      onProgress();
    }
  }

  close(): void {
    this.#database.close();
  }

  async #prepare(): Promise<void> {
    try {
      await this.#database.transact('WRITE', async (query) => {
        for (const constraint of CONSTRAINTS) await query(constraint);
      });
    } catch (error) {
      // An account that may only write data gets the same graph, more slowly.
      if (codeOf(error) !== 'Neo.ClientError.Security.Forbidden') throw error;
    }
    this.#isPrepared = true;
  }

  /** False once the file has been edited, or restored from a backup. */
  async #fits({ offset, seq }: Cursor): Promise<boolean> {
    const { history } = this.#paths;
    for await (const next of readHistory(history, { from: offset })) return next.seq === seq + 1;
    return offset === statSync(history).size;
  }

  #write(project: string, entries: HistoryEntry[], from: Cursor, to: Cursor): Promise<void> {
    const { root } = this.#paths;
    const { goals, contents, progress } = rowsOf(project, entries);
    const where = { name: basename(root), root, machine: hostname() };
    const properties = { ...where, offset: BigInt(to.offset), seq: BigInt(to.seq) };
    return this.#database.transact('WRITE', async (query) => {
      const [before] = await query<Cursor>(ADVANCE, { project, properties });
      if (before?.offset !== from.offset) throw new Error('the database changed while it was being written');
      await query(GOALS, { project, goals });
      if (contents.length > 0) for (const cypher of [CRITERIA, TASKS]) await query(cypher, { contents });
      await query(PROGRESS, { project, progress });
    });
  }
}
