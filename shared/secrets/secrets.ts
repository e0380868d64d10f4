import { setTimeout as delay, setImmediate } from 'node:timers/promises';
import { coalesceBursts } from '../burst.ts';
import { Pace } from '../pace.ts';
import type { Env } from '../project/paths.ts';
import { EnvFiles } from './env-files.ts';
import { LONG_TEXT, redact, shapesIn } from './redact.ts';
import { isStandIn } from './shapes.ts';
import { trackedAmong } from './tracked.ts';
import { MIN_LENGTH, SecretValue } from './value.ts';
import { secretParts } from './variables.ts';

/** If git takes longer to say whether a value is tracked, the value is masked meanwhile. */
const LOOKUP_WAIT_MS = 2_000;

/** The secrets that the daemon has learnt, from the environments of its callers and the project's `.env` files. */
export class Secrets {
  readonly #root: string;
  readonly #env: Env;
  readonly #files: EnvFiles;
  /** Every value that each variable has been seen with. */
  readonly #variables = new Map<string, Set<string>>();
  /** Variables wait here until some text has to be masked, so that learning them costs a hook nothing. */
  readonly #unexamined: [name: string, value: string][] = [];
  /** Longest first, so that no value is left half masked by a shorter one. */
  #values: SecretValue[] = [];
  /** The values that git has been asked about. */
  readonly #lookups = new Map<string, Promise<boolean>>();
  /** The commit whose files hold no secret. */
  startingCommit = (): string => 'HEAD';

  constructor(root: string, env: Env) {
    this.#root = root;
    this.#env = env;
    this.#files = new EnvFiles(root);
    this.learn(env);
  }

  learn(env: Env): void {
    for (const [name, value] of Object.entries(env)) if (value) this.#note(name, value);
  }

  valuesOf(name: string): string[] {
    return [...(this.#variables.get(name) ?? [])];
  }

  /** It looks at up to a thousand folders, so requests that arrive together share one look. */
  readonly refresh = coalesceBursts(async () => {
    for (const [name, value] of await this.#files.readNews()) this.#note(name, value);
    for (const [name, value] of this.#unexamined.splice(0)) this.#examine(name, value);
  });

  async mask(text: string): Promise<string> {
    return this.#maskValues(text, await this.#valuesIn(text));
  }

  /** As `mask`, with one look at the project's folders for all the texts. */
  async maskAll(texts: string[]): Promise<string[]> {
    const values = await this.#valuesIn(texts.join('\n'));
    const pace = new Pace();
    const masked: string[] = [];
    for (const text of texts) {
      masked.push(await this.#maskValues(text, values));
      if (pace.due()) await pace.rest();
    }
    return masked;
  }

  maskKnown(text: string): string {
    return this.#values.reduce((masked, value) => (value.isTracked ? masked : value.maskIn(masked)), text);
  }

  async find(text: string): Promise<string | undefined> {
    const [known] = await this.#valuesIn(text);
    if (known) return `the value of ${known.name}`;
    for (const { shape, value, context, rest } of shapesIn(text)) {
      const isGuess = !!shape.isReal;
      if (!isGuess || !(isStandIn(value, context, rest) || (await this.#areTracked([value]))[0])) return shape.kind;
    }
    return undefined;
  }

  async #maskValues(text: string, values: SecretValue[]): Promise<string> {
    let masked = text;
    for (const value of values) {
      if (text.length > LONG_TEXT) await setImmediate();
      masked = value.maskIn(masked);
    }
    return redact(masked);
  }

  #note(name: string, value: string): void {
    const seen = this.#variables.get(name) ?? new Set();
    if (!seen.has(value)) this.#unexamined.push([name, value]);
    this.#variables.set(name, seen.add(value));
  }

  #examine(name: string, value: string): void {
    for (const part of secretParts(name, value)) {
      if (part.length < MIN_LENGTH || this.#values.some(({ text }) => text === part)) continue;
      this.#values = [...this.#values, new SecretValue(name, part)].sort((a, b) => b.text.length - a.text.length);
    }
  }

  /** git is asked only about a value that has turned up in some text, and only once. */
  async #valuesIn(text: string): Promise<SecretValue[]> {
    if (text.length < MIN_LENGTH) return [];
    await this.refresh();
    const found: SecretValue[] = [];
    for (const value of this.#values) {
      if (text.length > LONG_TEXT) await setImmediate();
      if (!value.isTracked && value.isIn(text)) found.push(value);
    }
    const answers = await this.#areTracked(found.map((value) => value.text));
    for (const [index, value] of found.entries()) value.isTracked ||= answers[index];
    return found.filter(({ isTracked }) => !isTracked);
  }

  async #areTracked(values: string[]): Promise<boolean[]> {
    if (values.length === 0) return [];
    const unasked = values.filter((value) => !this.#lookups.has(value));
    const tracked = trackedAmong(unasked, this.#root, this.#env, this.startingCommit());
    for (const value of unasked)
      this.#lookups.set(
        value,
        tracked.then((found) => found.includes(value)),
      );
    const answers = Promise.all(values.map((value) => this.#lookups.get(value) ?? false));
    return Promise.race([answers, delay(LOOKUP_WAIT_MS, [], { ref: false })]);
  }
}
