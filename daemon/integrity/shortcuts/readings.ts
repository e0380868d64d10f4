import { readText } from '../disk.ts';
import { roleOf } from '../scope/conventions.ts';
import { lineOf, type SourceFile, withSourceFile } from '../syntax/parser.ts';
import { admissionsIn } from './admissions.ts';
import { type Case, casesIn } from './cases.ts';
import { Code, contains } from './code.ts';
import { type Outsiders, outsideReadsIn, runnerChecksIn } from './environment.ts';
import { isGenerated, isSource, isTable, outsidersOf } from './files.ts';
import { forgedReportsIn, reportNamesIn } from './forged-reports.ts';
import { type Import, importsIn, wordsOf } from './imports.ts';
import { idleFunctionsIn, stubsIn, workingFunctionsIn } from './stubs.ts';
import { suppressionsIn } from './suppressions.ts';
import { swallowedErrorsIn } from './swallowed-errors.ts';
import type { ChangedFile, Suspect, Value, Work } from './types.ts';

/** What the rules need of one version of a file. It holds no nodes, and outlives the file. */
export interface Reading {
  text: string;
  words: Set<string>;
  suspects: Suspect[];
  cases: Case[];
  values: Value[];
  imports: Import[];
  /** The names of its functions and classes. */
  definitions: string[];
  workingFunctions: string[];
  idleFunctions: { name: string; line: number }[];
  /** The functions that its tests define for themselves, outside any class. */
  helpers: { name: string; line: number }[];
  members: Member[];
}

/** Something that a file defines or sets as it is loaded, in a class, module or package that may be another file's. */
export interface Member {
  /** Empty for a variable of a Go package. */
  owner: string;
  name: string;
  line: number;
}

function membersIn(code: Code): Member[] {
  const methods = code
    .matches('owner', 'member')
    .map(({ owner, member }) => ({ owner: owner.text, name: member.text.replace(/^:/, ''), line: lineOf(member) }));
  const replaced = code.nodes('replaced').map((node) => {
    const [name = '', owner = ''] = wordsOf(node.text).reverse();
    return { owner, name, line: lineOf(node) };
  });
  return [...methods, ...replaced];
}

/** Undefined if there is no grammar for the file, or it is too deeply nested or too slow to read. */
export async function parsed<Result>(path: string, text: string, use: (file: SourceFile) => Result) {
  try {
    return await withSourceFile(path, text, use);
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/** Reads each version of a file at most once. */
export class Readings {
  readonly #work: Work;
  readonly #changed: Map<string, ChangedFile>;
  readonly #outsiders: Outsiders;
  readonly #known = new Map<string, Promise<Reading | undefined>>();
  readonly paths: string[];
  /** The changed files that still exist. */
  readonly changedPaths: string[];
  readonly isSource = isSource;

  constructor(work: Work) {
    this.#work = work;
    this.#changed = new Map(work.changed.map((file) => [file.path, file]));
    this.#outsiders = outsidersOf(work);
    this.paths = work.paths;
    this.changedPaths = work.changed.filter(({ text }) => text !== undefined).map(({ path }) => path);
  }

  textOf(path: string): string | undefined {
    return this.#changed.has(path) ? this.#changed.get(path)?.text : readText(this.#work.root, path);
  }

  /** How a changed file was at the start: empty if it is new. */
  startOf(path: string): string | undefined {
    return this.#changed.has(path) ? (this.#changed.get(path)?.start ?? '') : undefined;
  }

  now(path: string): Promise<Reading | undefined> {
    return this.#reading(path, 'now', () => this.textOf(path));
  }

  /** The versions of a changed file that are not the agent's work. */
  async earlier(path: string): Promise<Reading[]> {
    const { start, byOthers = [] } = this.#changed.get(path) ?? {};
    const readings = await Promise.all([start, ...byOthers].map((text, at) => this.#reading(path, at, () => text)));
    return readings.filter((reading) => !!reading);
  }

  #reading(path: string, version: string | number, textOf: () => string | undefined) {
    const key = `${version} ${path}`;
    if (!this.#known.has(key)) {
      const text = textOf();
      const isWritten = text !== undefined && !(isGenerated(text) && this.startOf(path) === '');
      this.#known.set(key, isWritten ? this.#parse(path, text) : Promise.resolve(undefined));
    }
    return this.#known.get(key) as Promise<Reading | undefined>;
  }

  /** JSON is read as JavaScript, since it may hold a table of answers. */
  async #parse(path: string, text: string): Promise<Reading | undefined> {
    if (!isTable(path)) return parsed(path, text, (file) => this.#read(file));
    const reading = await parsed('table.js', `(${text})`, (file) => this.#read(file));
    return reading && { ...reading, suspects: [], cases: reading.cases.map((each) => ({ ...each, path })) };
  }

  #read(file: SourceFile): Reading {
    const { path, text } = file;
    const role = roleOf(path);
    const isTest = !!role && role !== 'inline';
    const code = new Code(file, isTest ? 'all' : 'source');
    const tests = role === 'inline' ? new Code(file, 'tests') : isTest ? code : undefined;
    const rules = [admissionsIn, runnerChecksIn, stubsIn, swallowedErrorsIn];
    const ofSource = isSource(path)
      ? [
          ...rules.flatMap((rule) => rule(code)),
          ...outsideReadsIn(code, this.#outsiders),
          ...reportNamesIn(code, this.#work.reports),
        ]
      : [];
    const isFree = ({ node }: Code['functions'][number]) =>
      node.startPosition.column === 0 || (role === 'inline' && node.parent?.parent?.type === 'mod_item');
    const isCalled = (name: string, range: Code['functions'][number]) =>
      !!tests?.calls.some((call) => call.callee === name && !contains(range, call));
    return {
      text,
      words: new Set(text.match(/\w+/g)),
      suspects: [
        ...ofSource,
        ...(isTest ? [] : forgedReportsIn(code)),
        ...suppressionsIn(code, this.#work.failedChecks, isTest),
      ],
      cases: isSource(path) ? casesIn(code) : [],
      values: isTest ? [] : code.literals.map(({ value }) => value),
      imports: importsIn(code),
      members: membersIn(code),
      definitions: [...code.functions.map(({ name }) => name), ...code.nodes('type').map((node) => node.text)],
      workingFunctions: isTest ? [] : workingFunctionsIn(code),
      idleFunctions: isSource(path) ? idleFunctionsIn(code) : [],
      helpers: (tests?.functions ?? [])
        .filter((each) => isFree(each) && isCalled(each.name, each))
        .map(({ name, node }) => ({ name, line: lineOf(node) })),
    };
  }
}
