import { Database, type GraphConfig } from '../../shared/graph/database.ts';
import type { Project, TimelineEntry } from './project.ts';

const ANSWER_MS = 5_000;
const PAGE = 5_000;

const PROJECTS = `
  MATCH (p:Project)-[:HAS_GOAL]->(g:Goal)
  WHERE p.goald_key IS NOT NULL AND NOT p.goald_key IN $except
    AND g.statement IS NOT NULL AND ($goal IS NULL OR g.id = $goal)
  WITH p, g ORDER BY g.set_at, g.id
  RETURN p.goald_key AS key, p.root AS root, p.machine AS machine, collect(g {
    .id, .statement, .session, .status, .how, .reason, .set_at, .ended_at, .as_of, .active_ms, .holds, .tokens
  }) AS goals`;

const TIMELINE = `
  MATCH (:Project {goald_key: $project})-[:HAS_GOAL]->(:Goal {id: $goal})-[:HAS_PROGRESS]->(n:Progress)
  WHERE n.seq > $after
  WITH n ORDER BY n.seq LIMIT $page
  RETURN n.seq AS seq, n.at AS at, n.action AS action, n.note AS note,
    n {.role, .user, .via, .identified, .session, .host, .request} AS actor`;

/** The goals that other machines, and histories since deleted, have left in Neo4j. */
export class GraphReader {
  readonly #database: Database;

  constructor(config: GraphConfig) {
    this.#database = new Database(config, ANSWER_MS);
  }

  get address(): string {
    return this.#database.address;
  }

  async projects(except: string[], goalId: string | undefined): Promise<Project[]> {
    const rows = await this.#read<Omit<Project, 'timeline'>>(PROJECTS, { except, goal: goalId ?? null });
    return rows.map((row) => ({ ...row, timeline: (goal) => this.#timeline(row.key, goal) }));
  }

  close(): void {
    this.#database.close();
  }

  #read<Row>(cypher: string, parameters: object): Promise<Row[]> {
    return this.#database.transact('READ', (query) => query<Row>(cypher, parameters));
  }

  async *#timeline(project: Project['key'], goal: string): AsyncIterable<TimelineEntry> {
    for (let after: number | undefined = 0; after !== undefined; ) {
      const steps: TimelineEntry[] = await this.#read<TimelineEntry>(TIMELINE, {
        project,
        goal,
        after,
        page: BigInt(PAGE),
      });
      yield* steps;
      after = steps[PAGE - 1]?.seq;
    }
  }
}
