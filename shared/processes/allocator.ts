import type { Env } from '../project/paths.ts';

/** These make glibc give freed memory back. It reads them when a process starts. */
export const ALLOCATOR_SETTINGS = {
  // Otherwise it keeps a few MB for each of V8's threads.
  MALLOC_ARENA_MAX: '1',
  // Otherwise it puts ever larger blocks among the small ones, where a single live one keeps all below it.
  MALLOC_MMAP_THRESHOLD_: '131072',
};

/** The settings are for goald's own processes, and must not reach a check or an agent. */
export const withoutAllocatorSettings = (env: Env): Env =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !Object.hasOwn(ALLOCATOR_SETTINGS, name)));
