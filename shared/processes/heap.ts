import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const GROWTH_BYTES = 2 ** 20;
const QUIET_TICKS = 3;

/**
 * Left alone, V8 grows its young generation to 32 MB and never gives it back.
 * Call once the program's code is loaded: any flag voids the code caches, both goald's and those of Node's own modules.
 */
export function keepHeapSmall(): void {
  // Optimising for size would collect at each small step of growth, which takes seconds while a large tree is read.
  const flags = ['--semi-space-growth-factor=1', '--optimize-for-size', '--heap-growing-percent=100', '--expose-gc'];
  for (const flag of flags) setFlagsFromString(flag);
  // Small buffers are cut from blocks that are large enough for the allocator to give back whole.
  Buffer.poolSize = 256 * 1024;
}

/**
 * V8 collects when it allocates, so a program that falls idle would keep its last burst's garbage all night.
 * Call `noteWork` when the program is busy, and `tick` about once a second.
 */
export function idleCollector() {
  const heapBytes = () => getHeapStatistics().total_heap_size;
  // Starting leaves garbage too, so the first pause always collects.
  let collectedBytes = 0;
  let quietTicks = 0;
  return {
    noteWork(): void {
      quietTicks = 0;
    },
    tick(): void {
      if (++quietTicks !== QUIET_TICKS || heapBytes() < collectedBytes + GROWTH_BYTES) return;
      // Only a context made after the flag was set has gc(). The second pass compacts what the first one freed.
      runInNewContext('gc(); gc();');
      collectedBytes = heapBytes();
    },
  };
}
