import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { badInput, codeOf, messageOf } from '../errors.ts';
import { SCHEMA_VERSION } from '../goal/limits.ts';
import { replaceFile, syncFolder } from '../project/durable.ts';
import { clip, oneLine } from '../text.ts';
import type { QueuePaths } from './paths.ts';
import type { Run } from './run.ts';

// The queue on disk: a folder for each run. Only the runner writes there.

export const runFolder = ({ runs }: Pick<QueuePaths, 'runs'>, id: string): string => `${runs}/${id}`;

export const runLogFile = (queue: QueuePaths, id: string): string => `${runFolder(queue, id)}/log.jsonl`;

/** One line of a run's log. */
export interface RunLogLine {
  at: string;
  kind: 'state' | 'hold' | 'message' | 'tool' | 'retry';
  text: string;
}

function readRun(file: string): Run {
  const { schema_version, ...run } = JSON.parse(readFileSync(file, 'utf8'));
  if (schema_version > SCHEMA_VERSION) throw new Error('a later goald wrote it. Upgrade goald');
  if (typeof run.id !== 'string' || !run.state) throw new Error('it holds no run');
  return run;
}

/** Every run, removed ones too, in the order of the queue. A file that cannot be read is named, and left as it is. */
export function readRuns(queue: Pick<QueuePaths, 'runs'>): { runs: Run[]; problems: string[] } {
  const runs: Run[] = [];
  const problems: string[] = [];
  for (const id of existsSync(queue.runs) ? readdirSync(queue.runs) : []) {
    const file = `${runFolder(queue, id)}/run.json`;
    try {
      runs.push(readRun(file));
    } catch (error) {
      if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') continue;
      problems.push(`${file} cannot be read (${messageOf(error)}). The run's work is on the branch goald/${id}.`);
    }
  }
  return { runs: runs.sort((a, b) => a.queued_at - b.queued_at), problems };
}

export function writeRun(queue: QueuePaths, run: Run): void {
  const folder = runFolder(queue, run.id);
  const isNew = mkdirSync(folder, { recursive: true, mode: 0o700 });
  replaceFile(`${folder}/run.json`, JSON.stringify({ schema_version: SCHEMA_VERSION, ...run }));
  syncFolder(folder);
  if (!isNew) return;
  syncFolder(queue.runs);
  writeFileSync(queue.lastPath, queue.common);
}

/** The run that the user means: by its id, its branch, or a start that only its id has. */
export function findRun(runs: Run[], name: string): Run {
  const wanted = name.toLowerCase().replace(/^goald\//, '');
  const exact = runs.filter(({ id }) => id === wanted);
  const [run, ...others] =
    exact.length > 0 ? exact : runs.filter(({ id, removed_at }) => wanted && !removed_at && id.startsWith(wanted));
  const shown = clip(oneLine(name), 80);
  if (!run) throw badInput(`There is no run "${shown}". \`goalctl runs --all\` lists them.`);
  if (others.length === 0) return run;
  throw badInput(`"${shown}" could be ${[run, ...others].map(({ id }) => id).join(' or ')}. Give the whole id.`);
}
