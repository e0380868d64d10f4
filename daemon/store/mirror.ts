import fs from 'node:fs';
import { dirname } from 'node:path';
import { checkSync } from 'proper-lockfile';
import { termsHash } from '../../shared/goal/drafts.ts';
import { goalOfScope } from '../../shared/goal/queries.ts';
import type { Goal, State } from '../../shared/goal/schema.ts';
import { contextFileOf, requireInside } from '../../shared/project/config.ts';
import { type Context, readContext } from '../../shared/project/context-file.ts';
import { replaceFile } from '../../shared/project/durable.ts';
import { fileVersionOf, statOf } from '../../shared/project/file-version.ts';
import { ensureProjectFolder } from '../../shared/project/folder.ts';
import type { Paths } from '../../shared/project/paths.ts';
import { ContextDocument } from './context-document.ts';
import { withLock } from './context-lock.ts';

/** A tool that takes no lock empties the file first, and fills it within this time. */
const REFILL_MS = 500;

function isBeingWritten(file: string): boolean {
  const stats = statOf(file);
  const isJustEmptied = stats?.size === 0 && Math.abs(Date.now() - stats.mtimeMs) < REFILL_MS;
  return isJustEmptied || checkSync(file, { realpath: false });
}

/** The project's context file: a copy of the goal that people and other tools can read, and may write beside. */
export class Mirror {
  readonly #paths: Paths;
  #file: string | undefined;
  #configVersion = '';
  #fileVersion = '';
  #document = new ContextDocument({});
  #isDamaged = false;
  /** The terms that goald last left in the file. */
  terms: string;

  constructor(paths: Paths, terms: string) {
    this.#paths = paths;
    this.terms = terms;
  }

  /** Throws while the config names no usable file. */
  get file(): string {
    const version = fileVersionOf(this.#paths.config);
    if (!this.#file || version !== this.#configVersion) this.#file = contextFileOf(this.#paths);
    this.#configVersion = version;
    return this.#file;
  }

  hasChanged(): boolean {
    return fileVersionOf(this.file) !== this.#fileVersion;
  }

  /** What someone else has left in the file since goald last saw it, if anything. */
  readNews(approved: Goal | undefined): Context | undefined {
    if (!this.hasChanged()) return undefined;
    const { file } = this;
    const version = fileVersionOf(file);
    const context = readContext(file);
    if (fileVersionOf(file) !== version || (!context.goal && isBeingWritten(file))) return undefined;
    // Where nothing could be read, other tools' keys are restored as they were last seen.
    const isWreck = (!!context.damage || statOf(file)?.size === 0) && Object.keys(context.document).length === 0;
    if (!isWreck) this.#document = ContextDocument.read(file, context.document);
    this.#isDamaged = !!context.damage;
    this.#fileVersion = version;
    if (approved && termsHash(context.goal) === termsHash(approved)) this.terms = termsHash(approved);
    return context;
  }

  /** Throws if the file could never take a new goal: the config names none, or a later goald wrote it. */
  requireUsable(): void {
    if (this.hasChanged()) readContext(this.file);
  }

  /** Says false, and writes nothing, if the file must be read again first. Throws ELOCKED while another tool has it. */
  write(state: State): boolean {
    const file = requireInside(this.#paths.root, this.file);
    ensureProjectFolder(this.#paths);
    fs.mkdirSync(dirname(file), { recursive: true });
    return withLock(file, `${this.#paths.runtime}/locking`, () => {
      if (this.hasChanged()) return false;
      if (this.#isDamaged) this.#setAside(file);
      // Asked again at the last moment, since an editor takes no lock and the sync is slow.
      if (!replaceFile(file, this.#document.with(state), 0o600, () => !this.hasChanged())) return false;
      this.#fileVersion = fileVersionOf(file);
      this.terms = termsHash(goalOfScope(state, null));
      return true;
    });
  }

  #setAside(file: string): void {
    fs.renameSync(file, `${file}.corrupt-${Date.now()}`);
    this.#isDamaged = false;
    this.#fileVersion = fileVersionOf(file);
  }
}
