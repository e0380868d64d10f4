import { appendFileSync, mkdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { isLive } from '../../shared/goal/queries.ts';
import { textIn } from '../../shared/project/git-folders.ts';
import type { Runtime } from '../runtime/runtime.ts';

/** When a session's command ran, by the clock that file times use. */
export interface CommandTime {
  from: number;
  to: number;
  /** Whether its line plainly runs a package manager. */
  installs: boolean;
}

/** A session wrote text of its own to a file that git does not track. */
export interface UntrackedWrite {
  path: string;
  at: number;
}

type Entry = CommandTime | UntrackedWrite;

/** The sessions' writes that no scan of the tree may show. The log outlives the daemon, and ends with the last live goal. */
export class WriteLog {
  readonly #runtime: Runtime;
  #entries: Entry[] | undefined;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
    runtime.bus.on('commit', ({ before, state }) => {
      if (!before.goals.some(isLive) || state.goals.some(isLive)) return;
      rmSync(runtime.paths.writeLog, { force: true });
      this.#entries = [];
    });
  }

  /** Hooks wait for this, so it is not synced. If the disk is full, this daemon still knows the entry. */
  add(entry: Entry): void {
    const { paths, log } = this.#runtime;
    this.#all().push(entry);
    try {
      mkdirSync(dirname(paths.writeLog), { recursive: true, mode: 0o700 });
      // The line break comes first, so that a torn line costs no later one.
      appendFileSync(paths.writeLog, `\n${JSON.stringify(entry)}`, { mode: 0o600 });
    } catch (err) {
      log.warn({ err }, 'could not note a write');
    }
  }

  commandsSince(time: number): CommandTime[] {
    return this.#all().flatMap((entry) => ('to' in entry && entry.to >= time ? entry : []));
  }

  /** When each file was last written, by path from the root. */
  get files(): Map<string, number> {
    return new Map(this.#all().flatMap((entry) => ('path' in entry ? [[entry.path, entry.at]] : [])));
  }

  #all(): Entry[] {
    this.#entries ??= textIn(this.#runtime.paths.writeLog).split('\n').flatMap(entryOf);
    return this.#entries;
  }
}

function entryOf(line: string): Entry[] {
  try {
    return line.startsWith('{') ? [JSON.parse(line)] : [];
  } catch {
    return [];
  }
}
