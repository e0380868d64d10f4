import { existsSync, readdirSync } from 'node:fs';
import { hostname } from 'node:os';
import { badInput, messageOf } from '../../shared/errors.ts';
import { readApproved } from '../../shared/project/approved.ts';
import { historyKey, mentioning, milestones, readHistory } from '../../shared/project/history.ts';
import { isAboutGoal, summarizeGoals } from '../../shared/project/history-summary.ts';
import { projectPaths, stateHome } from '../../shared/project/paths.ts';
import { readRuns } from '../../shared/runs/files.ts';
import { findQueue } from '../../shared/runs/moved.ts';
import type { Connection } from '../connection/client.ts';
import type { Project } from './project.ts';

export interface Found {
  projects: Project[];
  source: 'project' | 'machine' | 'neo4j';
  /** What the answer covers, if the user might expect otherwise. */
  remark?: string;
}

interface HistoryFile {
  id: string;
  root: string;
  history: string;
}

async function readProject(file: HistoryFile, goalId: string | undefined): Promise<Project> {
  const { root, history } = file;
  const narrow = goalId ? mentioning(goalId) : (lines: Buffer[]) => lines;
  const goals = await summarizeGoals(readHistory(history, { select: (lines) => milestones(narrow(lines)) }));
  return {
    key: await historyKey(file),
    root,
    machine: hostname(),
    goals: goals.filter(({ id }) => !goalId || id === goalId),
    async *timeline(id) {
      for await (const entry of readHistory(history, { select: mentioning(id) })) {
        const { seq, at, action, note, actor, ready } = entry;
        if (isAboutGoal(entry) && entry.goal_id === id) yield { seq, at, action, note, actor, ready };
      }
    },
  };
}

function rootOf(folder: string): string | undefined {
  try {
    return readApproved({ approved: `${folder}/approved.json` })?.root;
  } catch {
    return undefined;
  }
}

function historiesUnder(home: string): HistoryFile[] {
  return (existsSync(home) ? readdirSync(home) : [])
    .map((id) => ({ id, root: rootOf(`${home}/${id}`) ?? id, history: `${home}/${id}/history.jsonl` }))
    .filter(({ history }) => existsSync(history));
}

/** The project with the goals of the runs that were started from it. Their ids are their own. */
async function withRuns(
  own: Project,
  { paths, env }: Pick<Connection, 'paths' | 'env'>,
  goalId?: string,
): Promise<Project> {
  const queue = findQueue(paths.root, env);
  const runs = queue
    ? readRuns(queue).runs.filter(({ checkout, worktree }) => worktree && checkout === paths.root)
    : [];
  if (runs.length === 0) return own;
  const projects = [own, ...(await Promise.all(runs.map(({ root }) => readProject(projectPaths(root, env), goalId))))];
  return {
    ...own,
    goals: projects.flatMap(({ goals }) => goals).sort((a, b) => a.set_at.localeCompare(b.set_at)),
    timeline: (id) => (projects.find(({ goals }) => goals.some((goal) => goal.id === id)) ?? own).timeline(id),
  };
}

/** Hands `use` the goals of this project or of all, or only those with one id. A database is open until it returns. */
export async function withProjects<Value>(
  { paths, env }: Connection,
  { all, goalId }: { all: boolean; goalId?: string },
  use: (found: Found) => Value | Promise<Value>,
): Promise<Value> {
  const local: Project[] = [];
  for (const file of all ? historiesUnder(stateHome(env)) : [paths]) local.push(await readProject(file, goalId));
  if (!all) local[0] = await withRuns(local[0] as Project, { paths, env }, goalId);
  const found = (source: Found['source'], projects: Project[], remark?: string): Found => ({
    source,
    remark,
    projects: projects
      .filter(({ goals }) => goals.length > 0)
      .sort((a, b) => a.machine.localeCompare(b.machine) || a.root.localeCompare(b.root)),
  });
  if (!all) return use(found('project', local));
  let answer = found('machine', local);
  let graph: import('./graph-reader.ts').GraphReader | undefined;
  try {
    const { neo4j: config, faults = [] } = existsSync(paths.userConfig)
      ? (await import('../../shared/project/read-user-config.ts')).readUserConfig(paths.userConfig)
      : {};
    const fault = faults.find(({ key }) => key === '' || key.startsWith('neo4j'));
    if (fault && !config) throw badInput(fault.message);
    if (config) {
      graph = new (await import('./graph-reader.ts')).GraphReader(config);
      // The files are never behind, and have the projects that were not fed yet.
      const others = await graph.projects(
        local.flatMap(({ key }) => key ?? []),
        goalId,
      );
      answer = found('neo4j', [...local, ...others], `From this machine, and all others in Neo4j at ${graph.address}.`);
    }
  } catch (error) {
    answer.remark = `From this machine only. ${messageOf(error)}`;
  }
  try {
    return await use(answer);
  } finally {
    graph?.close();
  }
}
