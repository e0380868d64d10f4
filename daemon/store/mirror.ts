import fs from 'node:fs';
import { dirname } from 'node:path';
import { lockSync } from 'proper-lockfile';
import { termsHash } from '../../shared/goal/drafts.ts';
import { goalOfScope } from '../../shared/goal/queries.ts';
import type { Goal, State } from '../../shared/goal/schema.ts';
import { contextFileOf, requireInside } from '../../shared/project/config.ts';
import { type Context, readContext } from '../../shared/project/context-file.ts';
import { replaceFile } from '../../shared/project/durable.ts';
import { ensureProjectFolder } from '../../shared/project/folder.ts';
import { isObject } from '../../shared/project/json-file.ts';
import type { Paths } from '../../shared/project/paths.ts';
import { signatureOf } from '../file-signature.ts';

/** Keys that other tools put on the goal, its criteria or its tasks stay where they were. */
function withForeignKeys(goal: Goal, found: unknown): object {
  if (!isObject(found) || found.id !== goal.id) return goal;
  const merge = <Item extends { id: string }>(items: Item[], theirs: unknown) => {
    const byId = new Map(Array.isArray(theirs) ? theirs.filter(isObject).map((item) => [item.id, item]) : []);
    return items.map((item) => ({ ...byId.get(item.id), ...item }));
  };
  return { ...found, ...goal, criteria: merge(goal.criteria, found.criteria), tasks: merge(goal.tasks, found.tasks) };
}

/** The project's context file: a copy of the goal that people and other tools can read, and may write beside. */
export class Mirror {
  readonly #paths: Paths;
  #file: string | undefined;
  #configSignature = '';
  #signature = '';
  #context: Context = { document: {} };
  /** The terms that goald last left in the file. */
  terms: string;

  constructor(paths: Paths, terms: string) {
    this.#paths = paths;
    this.terms = terms;
  }

  /** Throws while the config names no usable file. */
  get file(): string {
    const signature = signatureOf(this.#paths.config);
    if (!this.#file || signature !== this.#configSignature) this.#file = contextFileOf(this.#paths);
    this.#configSignature = signature;
    return this.#file;
  }

  hasChanged(): boolean {
    return signatureOf(this.file) !== this.#signature;
  }

  read(): Context {
    this.#signature = signatureOf(this.file);
    this.#context = readContext(this.file);
    return this.#context;
  }

  /** Says false, and writes nothing, if the file must be read again first. Throws ELOCKED while another tool has it. */
  write(state: State): boolean {
    const file = requireInside(this.#paths.root, this.file);
    ensureProjectFolder(this.#paths);
    fs.mkdirSync(dirname(file), { recursive: true });
    const release = lockSync(file, { realpath: false, onCompromised: () => {} });
    try {
      if (this.hasChanged()) return false;
      if (this.#context.damage) this.#setAside(file);
      const goal = goalOfScope(state, null);
      const { document: theirs } = this.#context;
      const { session_goals: _ours, ...theirState } = isObject(theirs.state) ? theirs.state : {};
      const sessionGoals = state.goals.filter(({ session }) => session);
      const document = {
        ...theirs,
        state: {
          ...theirState,
          // A goal that was found here stays until it is approved or discarded.
          goal: goal ? withForeignKeys(goal, theirState.goal) : state.draft?.source === 'file' ? theirState.goal : null,
          ...(sessionGoals.length > 0 && { session_goals: sessionGoals }),
        },
      };
      replaceFile(file, `${JSON.stringify(document, null, 2)}\n`);
      this.#context = { document };
      this.#signature = signatureOf(file);
      this.terms = termsHash(goal);
      return true;
    } finally {
      release();
    }
  }

  #setAside(file: string): void {
    fs.renameSync(file, `${file}.corrupt-${Date.now()}`);
    this.#context = { document: this.#context.document };
    this.#signature = signatureOf(file);
  }
}
