import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, posix, relative, resolve } from 'node:path';
import * as z from 'zod';
import { badInput } from '../errors.ts';
import type { Settings } from '../goal/authoring.ts';
import { DEFAULT_LIMITS } from '../goal/limits.ts';
import { duration, globs, parseInput, setupCommand, wholeNumber } from '../goal/terms.ts';
import { isObject, readJsonFile } from './json-file.ts';
import type { Paths } from './paths.ts';
import { userConfigSchema } from './user-config.ts';

const DEFAULT_CONTEXT_FILE = '.goald/context.json';

const leaves = (path: string) => posix.isAbsolute(path) || path.split('/').includes('..');
const insideProject = globs.refine((paths) => !paths.some(leaves), 'Use relative paths inside the project.');

export const projectConfigSchema = z.object({
  contextFile: z.string().default(DEFAULT_CONTEXT_FILE),
  watch: insideProject.default([]),
  outputs: insideProject.default([]),
  protect: insideProject.default([]),
  setup: setupCommand.optional(),
  runAhead: z.boolean().optional(),
  guard: z
    .preprocess((word) => (typeof word === 'string' ? word.trim().toLowerCase() : word), z.enum(['workers', 'all']))
    .default('workers')
    .meta({ default: 'workers' }),
  settle: z.union([z.literal(0), duration]).optional(),
  limits: z
    .strictObject({
      stops: wholeNumber.default(DEFAULT_LIMITS.stops),
      time: duration.optional(),
      tokens: wholeNumber.optional(),
      idleStops: wholeNumber.default(DEFAULT_LIMITS.idle_stops),
      sameFailureStops: wholeNumber.default(DEFAULT_LIMITS.same_failure_stops),
      stopWait: duration.default(DEFAULT_LIMITS.stop_wait_ms),
      stall: duration.default(DEFAULT_LIMITS.stall_ms),
      permissionWait: duration.default(DEFAULT_LIMITS.permission_wait_ms),
    })
    .prefault({}),
});

/** A project cannot set these, but a clone that tries must still be usable. */
const withoutUserKeys = (config: unknown) =>
  isObject(config)
    ? Object.fromEntries(
        Object.entries(config).filter(([key]) => !(key in userConfigSchema.shape) && key !== '$schema'),
      )
    : config;

/** A clone's symlink must not have goald quote some other file of the user's in an error. */
function readProjectConfig({ root, config }: Paths): unknown {
  if (!existsSync(config)) return {};
  if (isInside(root, realpathSync.native(config))) return readJsonFile(config, { handwritten: true }) ?? {};
  throw leadsOutside(config);
}

export function readSettings(paths: Paths): Settings {
  const written = withoutUserKeys(readProjectConfig(paths));
  const { limits, guard, outputs, watch, protect, setup, runAhead, settle } = parseInput(
    projectConfigSchema.strict(),
    written,
    `${paths.config}: `,
  );
  return {
    limits: {
      stops: limits.stops,
      time_ms: limits.time ?? null,
      tokens: limits.tokens ?? null,
      idle_stops: limits.idleStops,
      same_failure_stops: limits.sameFailureStops,
      stop_wait_ms: limits.stopWait,
      ...(settle !== undefined && { settle_ms: settle }),
      stall_ms: limits.stall,
      permission_wait_ms: limits.permissionWait,
    },
    guard,
    outputs,
    watch,
    protect,
    setup,
    run_ahead: runAhead ?? null,
  };
}

/** Where a path really leads, though its last parts may not exist yet. */
export function realTarget(path: string): string {
  let existing = path;
  while (!existsSync(existing)) existing = dirname(existing);
  return resolve(realpathSync.native(existing), relative(existing, path));
}

function isInside(root: string, realPath: string): boolean {
  const path = relative(root, realPath);
  return !leaves(path) && !path.split('/').includes('.git');
}

const leadsOutside = (path: string) =>
  badInput(`${path} leads outside the project. Remove the symlink, or choose a path inside the project.`);

/** Refuses a path that a symlink in a cloned repository leads out of the project or into `.git`. */
export function requireInside(root: string, path: string): string {
  if (isInside(root, realTarget(dirname(path)))) return path;
  throw leadsOutside(path);
}

/** Whether goald may write there. A cloned config could name package.json, or the user's ignored credentials. */
function mayHoldGoal(file: string): boolean {
  if (/(^|[._-])(context|goald?)\.json$/.test(basename(file)) || basename(dirname(file)) === '.goald') return true;
  try {
    const found = readJsonFile(file, { followLink: false }) ?? {};
    return isObject(found) && (isObject(found.state) || Object.keys(found).length === 0);
  } catch {
    return false;
  }
}

export function resolveContextFile(root: string, path: string): string {
  const file = requireInside(root, resolve(root, path));
  if (path.endsWith('.json') && file !== resolve(root, '.goald/config.json') && mayHoldGoal(file)) return file;
  throw badInput(`contextFile "${path}" cannot hold a goal. Name a .json file of its own inside the project.`);
}

/** Only this one key is read, so that a mistake elsewhere in the config cannot hide the goal. */
export function contextFileOf(paths: Paths): string {
  const written = readProjectConfig(paths);
  const { contextFile } = parseInput(projectConfigSchema.pick({ contextFile: true }), written, `${paths.config}: `);
  return resolveContextFile(paths.root, contextFile);
}
