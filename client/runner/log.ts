import { appendFileSync, renameSync } from 'node:fs';
import { statOf } from '../../shared/project/file-version.ts';
import { type RunLogLine, runLogFile } from '../../shared/runs/files.ts';
import type { QueuePaths } from '../../shared/runs/paths.ts';
import type { Secrets } from '../../shared/secrets/secrets.ts';
import { Serial } from '../../shared/serial.ts';
import { clip, oneLine } from '../../shared/text.ts';

const LINE_BYTES = 8_000;
/** A full file takes the place of the one before it, so a run keeps at most twice this. */
const FILE_BYTES = 8 * 2 ** 20;

/** What each run's agent did, with secrets masked. */
export class RunLog {
  readonly #queue: QueuePaths;
  readonly #secrets: Secrets;
  readonly #onActivity: () => void;
  readonly #writes = new Serial();
  /** The last thing that each run's agent did, for the live view. */
  readonly activities = new Map<string, string>();

  constructor(queue: QueuePaths, secrets: Secrets, onActivity: () => void) {
    this.#queue = queue;
    this.#secrets = secrets;
    this.#onActivity = onActivity;
  }

  get idle(): Promise<void> {
    return this.#writes.idle;
  }

  add(id: string, kind: RunLogLine['kind'], said: string): void {
    const at = new Date().toISOString();
    const write = async () => {
      const text = clip(await this.#secrets.mask(said), LINE_BYTES);
      const file = runLogFile(this.#queue, id);
      if ((statOf(file)?.size ?? 0) > FILE_BYTES) renameSync(file, `${file}.old`);
      appendFileSync(file, `${JSON.stringify({ at, kind, text })}\n`, { mode: 0o600 });
      if (kind === 'state') return;
      // A hold begins with what is missing. The rest of it is for the agent.
      const lines = text.trim().split('\n');
      const shown = kind === 'message' ? lines.at(-1) : kind === 'hold' ? `Sent back: ${lines[0]}` : text;
      this.activities.set(id, clip(oneLine(shown ?? ''), 200));
      this.#onActivity();
    };
    // A log that cannot be written is no reason to stop the work.
    this.#writes.run(write).catch(() => {});
  }
}
