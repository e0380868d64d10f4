import { readdirSync } from 'node:fs';
import type { Session } from '../../shared/goal/schema.ts';
import { readTranscript, type TranscriptNews, type TranscriptReader } from '../../shared/hosts/transcript.ts';
import { statOf } from '../../shared/project/file-version.ts';
import { profileOf } from '../hosts/hosts.ts';

/** Reads what is new in one session's transcript and in those of its subagents. */
export class TranscriptFollower {
  readonly #session: Session;
  readonly #readers = new Map<string, TranscriptReader | undefined>();
  /** How far each file has been read. */
  readonly offsets: Record<string, number>;

  constructor(session: Session) {
    this.#session = session;
    this.offsets = { ...session.transcript };
  }

  /** The news of the session's own transcript, with its subagents' tokens added. */
  async read(path: string): Promise<TranscriptNews> {
    const news = await this.#readFile(path);
    const folder = profileOf(this.#session.host).subagentFolder?.(path, this.#session.id);
    const names = folder && statOf(folder)?.isDirectory() ? readdirSync(folder) : [];
    for (const name of names.filter((each) => each.endsWith('.jsonl'))) {
      news.usages = news.usages.concat((await this.#readFile(`${folder}/${name}`)).usages);
    }
    return news;
  }

  takeCompression(path: string): boolean {
    return this.#readers.get(path)?.takeCompression?.() ?? false;
  }

  async #readFile(path: string): Promise<TranscriptNews> {
    const news: TranscriptNews = { usages: [] };
    const reader = this.#readers.get(path) ?? profileOf(this.#session.host).createTranscriptReader?.();
    this.#readers.set(path, reader);
    const stats = statOf(path);
    const offset = this.offsets[path] ?? 0;
    // A file that has shrunk is a new one.
    const start = stats && stats.size < offset ? 0 : offset;
    this.offsets[path] = start;
    if (!reader || !stats?.isFile() || stats.size === start) return news;
    this.offsets[path] = await readTranscript(path, start, reader, news);
    return news;
  }
}
