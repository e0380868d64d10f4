import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { badInput } from '../../shared/errors.ts';
import type { Change } from '../../shared/goal/change.ts';
import { runsWithout } from '../../shared/goal/environment-text.ts';
import { goalById, isLive } from '../../shared/goal/queries.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import { forChecks, withheldKeys } from '../../shared/project/environment.ts';
import type { Env } from '../../shared/project/paths.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import { hashOf, type KeptEnvironment, keptOf, readKept, type Variables, writeKept } from './kept-environment.ts';
import { namedInFiles } from './named-variables.ts';

const SUPPLY = 'Run `goalctl unblock`, or `goalctl pause` and `goalctl resume`, in';

/** A goal's environment. Its secrets are in memory only. */
interface Held {
  kept: KeptEnvironment;
  secrets: Variables;
}

const missingOf = ({ kept, secrets }: Held) => Object.keys(kept.hashes).filter((name) => !(name in secrets));

/** `EDITOR=nano goalctl edit` is no reason to run the checks again. */
const lessEditor = ({ EDITOR: _editor, VISUAL: _visual, ...rest }: Env) => rest;

/** Refuses a `--pass-env` that would pass nothing. */
export function requireSet(env: Env | undefined, names: string[]): void {
  const unset = env && names.find((name) => forChecks(env, names)[name] === undefined);
  if (!unset) return;
  const cause = env[unset] === undefined ? 'is not set here. Export it first' : "is git's own, and no check gets it";
  throw badInput(`--pass-env: ${unset} ${cause}.`);
}

/** The environment that each goal's checks get: its approver's, and never another's. */
export class Environments {
  readonly #runtime: Runtime;
  readonly #store: Store;
  readonly #onChange: (goalId: string) => void;
  readonly #held = new Map<string, Held>();
  /** Searches for the names of missing secrets. One serves until a request or a tick shows that time has passed. */
  readonly #searches = new Map<string, Promise<string[]>>();

  /** `onChange` is told when a goal's checks would now run with other values, which outdates their results. */
  constructor(runtime: Runtime, store: Store, onChange: (goalId: string) => void) {
    this.#runtime = runtime;
    this.#store = store;
    this.#onChange = onChange;
    for (const event of ['arrival', 'tick'] as const) runtime.bus.on(event, () => this.#searches.clear());
    runtime.bus.on('saveAnew', () => this.#saveMissing());
    runtime.bus.on('environment', () => {
      for (const [goalId, held] of this.#held) if (this.#restore(held)) onChange(goalId);
    });
  }

  /** For a goal that is about to be installed. With no `env`, the daemon's serves until a worker brings one. */
  approve(goal: Goal, env: Env | undefined): void {
    const variables = forChecks(env ?? this.#runtime.env, goal.environment.passed);
    this.#save(goal.id, { ...keptOf(variables), is_provisional: !env }, variables);
    goal.environment.withheld = withheldKeys(env ?? {}, goal.environment.passed);
  }

  /** For a fork of a goal. False if the original has nothing to copy. */
  copy(fromId: string, toId: string): boolean {
    const held = this.#load(fromId);
    if (held && fromId !== toId) this.#save(toId, held.kept, held.secrets);
    return !!held;
  }

  /** Lays all of the user's `env` over the goal's, or only the variables that they pass. */
  amend(change: Change, goal: Goal, env: Env, { pass, all }: { pass: string[]; all: boolean }): void {
    const held = this.#load(goal.id);
    const earlier = held?.kept.is_provisional === false ? held : undefined;
    if (earlier && !all && pass.length === 0) return;
    const passed = [...new Set([...goal.environment.passed, ...pass])];
    const given = all || !earlier ? env : Object.fromEntries(pass.map((name) => [name, env[name]]));
    const variables = forChecks(given, passed);
    const toolchain = !earlier && !all ? (change.state.toolchains[goal.id] ?? {}) : {};
    const kept = keptOf({ ...variables, ...toolchain }, earlier?.kept);
    const before = this.of(goal);
    this.#save(goal.id, kept, { ...earlier?.secrets, ...variables });
    const withheld = new Set([...goal.environment.withheld, ...withheldKeys(given, passed)]);
    Object.assign(goal.environment, { passed, withheld: [...withheld].filter((name) => !passed.includes(name)) });
    delete change.state.toolchains[goal.id];
    if (!isDeepStrictEqual(lessEditor(before), lessEditor(this.of(goal)))) this.#onChange(goal.id);
  }

  /** A goal that has no approver's environment takes its first worker's: one from 0.1.0, or from a host's dialog. */
  async offerWorkers({ id }: Goal, env: Env): Promise<void> {
    const isOpen = () => this.#load(id)?.kept.is_provisional ?? id in this.#store.state.toolchains;
    if (!isOpen()) return;
    await this.#store.updateQuietly((change) => {
      const goal = goalById(change.state, id);
      if (goal && isLive(goal) && isOpen()) this.amend(change, goal, env, { pass: [], all: false });
    });
  }

  forget(goalId: string): void {
    this.#held.delete(goalId);
  }

  /** What is at hand. To run a command of the user's, ask `forCommand`. */
  of({ id }: Goal): Env {
    const held = this.#load(id);
    if (!held) return { ...forChecks(this.#runtime.env), ...this.#store.state.toolchains[id] };
    return { ...held.kept.harmless, ...held.secrets };
  }

  /** With `whyNot`, the command must not be run: its result is "could not check", for that reason. */
  async forCommand(goal: Goal, command: string): Promise<{ env: Env; whyNot?: string }> {
    const held = this.#load(goal.id);
    if (!held && !(goal.id in this.#store.state.toolchains)) {
      return {
        env: {},
        whyNot: `the variables that the goal was approved with are lost. ${SUPPLY} a terminal that has them`,
      };
    }
    if (held && missingOf(held).length > 0) {
      await this.#runtime.secrets.refresh();
      this.#restore(held);
    }
    const missing = held ? missingOf(held) : [];
    const env = this.of(goal);
    const needed = await this.#neededAmong(missing, goal, command);
    if (needed.length > 0) {
      const cause = `${needed.join(', ')} cannot be restored, since goald stores no secret and has been restarted`;
      return {
        env,
        whyNot: `${cause}. ${SUPPLY} a terminal that has the same value, or add --pass-env NAME for a new one`,
      };
    }
    await this.#recordMissing(goal.id, missing);
    return { env };
  }

  async #neededAmong(missing: string[], goal: Goal, command: string): Promise<string[]> {
    const words = new Set([...command.split(/\W+/), ...goal.environment.passed]);
    const named = missing.filter((name) => words.has(name));
    if (named.length > 0 || missing.length === 0) return named;
    const { paths, env } = this.#runtime;
    const search =
      this.#searches.get(missing.join()) ?? namedInFiles(missing, paths.root, env, this.#store.contextFile);
    this.#searches.set(missing.join(), search);
    return search;
  }

  async #recordMissing(goalId: string, missing: string[]): Promise<void> {
    if (isDeepStrictEqual(goalById(this.#store.state, goalId)?.environment.missing, missing)) return;
    await this.#store.updateQuietly((change) => {
      const goal = goalById(change.state, goalId);
      if (!goal || !isLive(goal) || goal.environment.missing.join() === missing.join()) return;
      goal.environment.missing = missing;
      if (missing.length > 0) change.log(goal, 'warning', runsWithout(missing));
    });
  }

  #file(goalId: string): string {
    return `${this.#runtime.paths.goals}/${goalId}/environment.json`;
  }

  #save(goalId: string, kept: KeptEnvironment, variables: Variables): void {
    writeKept(this.#file(goalId), kept);
    const secrets = Object.fromEntries(Object.entries(variables).filter(([name]) => name in kept.hashes));
    this.#held.set(goalId, { kept, secrets });
  }

  #saveMissing(): void {
    try {
      for (const [goalId, { kept }] of this.#held) {
        if (!existsSync(this.#file(goalId))) writeKept(this.#file(goalId), kept);
      }
    } catch (err) {
      this.#runtime.log.error({ err }, "could not save a goal's variables again");
    }
  }

  #load(goalId: string): Held | undefined {
    const kept = this.#held.has(goalId) ? undefined : readKept(this.#file(goalId));
    if (kept) {
      const held = { kept, secrets: {} };
      this.#restore(held);
      this.#held.set(goalId, held);
    }
    return this.#held.get(goalId);
  }

  /** A value with the right hash is the approver's own, wherever it was seen. Says whether any was restored. */
  #restore(held: Held): boolean {
    const { hashes, salt } = held.kept;
    const missing = missingOf(held);
    for (const name of missing) {
      const value = this.#runtime.secrets.valuesOf(name).find((each) => hashOf(salt, each) === hashes[name]);
      if (value) held.secrets[name] = value;
    }
    return missingOf(held).length < missing.length;
  }
}
