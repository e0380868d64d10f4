import { EventEmitter, once } from 'node:events';
import type { CommandEnd } from './command-end.ts';

export interface Chunk {
  stream: 'stdout' | 'stderr';
  bytes: Buffer;
}

const KEPT_BYTES = 8 * 1024 * 1024;

/** What one run of a command prints, as it comes and not yet masked. A reader who comes late starts at the beginning. */
export class LiveOutput {
  readonly #chunks: Chunk[] = [];
  readonly #events = new EventEmitter();
  readonly ended: Promise<unknown> = once(this.#events, 'end');
  #bytes = 0;
  #droppedCount = 0;
  #end: CommandEnd | undefined;
  /** How many agents' shells wait for this run. */
  readerCount = 0;

  get hasEnded(): boolean {
    return !!this.#end;
  }

  add(chunk: Chunk): void {
    if (this.#end) return;
    this.#chunks.push(chunk);
    this.#bytes += chunk.bytes.length;
    for (; this.#bytes > KEPT_BYTES; this.#droppedCount++) this.#bytes -= this.#chunks.shift()?.bytes.length ?? 0;
    this.#events.emit('news');
  }

  /** Only the first call counts. */
  finish(end: CommandEnd): void {
    this.#end ??= end;
    this.#events.emit('news');
    this.#events.emit('end');
  }

  /** Resolves once there is a chunk at `position`, the run has ended, or the signal aborts. */
  async awaitNews(position: number, signal: AbortSignal): Promise<void> {
    if (this.#end || position < this.#droppedCount + this.#chunks.length) return;
    await once(this.#events, 'news', { signal }).catch(() => {});
  }

  /** The chunks from `position` on. `hasGap`: some are no longer kept. */
  read(position: number): { chunks: Chunk[]; hasGap: boolean; next: number; end?: CommandEnd } {
    return {
      chunks: this.#chunks.slice(Math.max(0, position - this.#droppedCount)),
      hasGap: position < this.#droppedCount,
      next: this.#droppedCount + this.#chunks.length,
      end: this.#end,
    };
  }
}

/** A run of a check that an agent's shell prints as its own. */
export interface SharedRun {
  output: LiveOutput;
  /** The shell has read it all, or has gone. */
  leave(): void;
}

/** `onAbandoned` is called if the last shell goes before the run has ended. */
export function sharedRunOf(output: LiveOutput, onAbandoned?: () => void): SharedRun {
  output.readerCount += 1;
  return {
    output,
    leave() {
      output.readerCount -= 1;
      if (output.readerCount === 0 && !output.hasEnded) onAbandoned?.();
    },
  };
}
