// Parsing blocks its thread and keeps tens of megabytes, so only the worker may import this file.
import { readFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { gunzipSync } from 'node:zlib';
import treeSitter, { type Node, type Parser, type Query, type QueryOptions } from '@vscode/tree-sitter-wasm';
import { type Grammar, grammarOf, type Language, languageOfGrammar } from './languages.ts';

declare const __PROGRAMS__: string;

export type { Node };

/** The time allowed for one parse or one query. Real files need a small fraction of it. */
const MAX_STEP_MS = 20_000;

/** One match of a query: its nodes, by the names of their captures. */
export type Match = Record<string, Node | undefined>;

interface LoadedGrammar {
  name: Grammar;
  parser: Parser;
  /** Compiling a query takes far longer than running it. */
  queries: Map<string, Query>;
}

/** A parsed file. Its nodes can be used only until the callback that was given the file returns. */
export class SourceFile {
  readonly #loaded: LoadedGrammar;
  readonly grammar: Grammar;
  readonly language: Language;

  constructor(
    loaded: LoadedGrammar,
    readonly path: string,
    readonly text: string,
    readonly root: Node,
  ) {
    this.#loaded = loaded;
    this.grammar = loaded.name;
    this.language = languageOfGrammar(loaded.name);
  }

  /** Runs a tree-sitter query. Throws if the query names a kind of node that the file's grammar lacks. */
  query(source: string): Match[] {
    return this.#matches(source).map(({ captures }) =>
      Object.fromEntries(captures.map(({ name, node }) => [name, node])),
    );
  }

  /**
   * Every node that a query captures, perhaps more than once. Captures that start with `_` only serve predicates, and are left out.
   * The nodes of `except`, which come in the order of the file, are not searched.
   */
  captures(source: string, except: Node[] = []): { name: string; node: Node }[] {
    const found: { name: string; node: Node }[] = [];
    for (const { captures } of this.#rangesAround(except).flatMap((range) => this.#matches(source, range))) {
      for (const capture of captures) if (capture.name[0] !== '_') found.push(capture);
    }
    return found;
  }

  /** Parses other text in the same language, such as an example in a comment. */
  withFragment<Result>(text: string, use: (fragment: SourceFile) => Result): Result {
    return parse(this.#loaded, this.path, text, use);
  }

  /** The stretches between these nodes that hold anything. A range with no start or end reaches the file's. */
  #rangesAround(nodes: Node[]): QueryOptions[] {
    return [...nodes, undefined].flatMap((next, at) => {
      const previous = nodes[at - 1];
      const isBlank = previous && next && !this.text.slice(previous.endIndex, next.startIndex).trim();
      return isBlank || next?.startIndex === 0
        ? []
        : { startPosition: previous?.endPosition, endPosition: next?.startPosition };
    });
  }

  #matches(source: string, range: QueryOptions = {}) {
    const { parser, queries } = this.#loaded;
    const query = queries.get(source) ?? new treeSitter.Query(parser.language as treeSitter.Language, source);
    queries.set(source, query);
    const isLate = deadline();
    const matches = query.matches(this.root, { ...range, progressCallback: isLate });
    if (isLate()) throw new RangeError(`${this.path} took too long to search`);
    return matches;
  }
}

/** Counts from 1. */
export const lineOf = (node: Node): number => node.startPosition.row + 1;

/**
 * Parses a file and gives it to `use`. Undefined if goald has no grammar for the path.
 * Code with syntax errors still parses. Code that is too slow or too deeply nested to read throws a RangeError.
 */
export async function withSourceFile<Result>(
  path: string,
  text: string,
  use: (file: SourceFile) => Result,
): Promise<Result | undefined> {
  const name = grammarOf(path);
  if (!name) return undefined;
  const loading = grammars.get(name) ?? load(name);
  grammars.set(name, loading);
  return parse(await loading, path, text, use);
}

const grammars = new Map<Grammar, Promise<LoadedGrammar>>();
let runtime: Promise<void> | undefined;

async function load(name: Grammar): Promise<LoadedGrammar> {
  const folder = `${__PROGRAMS__}/grammars`;
  runtime ??= loadRuntime(`${folder}/runtime.wasm`);
  await runtime;
  const parser = new treeSitter.Parser();
  parser.setLanguage(await treeSitter.Language.load(gunzipSync(readFileSync(`${folder}/${name}.wasm.gz`))));
  return { name, parser, queries: new Map() };
}

/** The flags are set here, since on the command line they would void the code caches of all that is loaded before. */
async function loadRuntime(file: string): Promise<void> {
  // A short job should end before V8 optimises anything.
  setFlagsFromString('--wasm-tiering-budget=20000000');
  await treeSitter.Parser.init({ locateFile: () => file });
  // Optimising a grammar's code takes longer than most jobs do, and far more memory.
  setFlagsFromString('--no-wasm-dynamic-tiering --no-wasm-tier-up');
}

function parse<Result>(loaded: LoadedGrammar, path: string, text: string, use: (file: SourceFile) => Result): Result {
  const tree = loaded.parser.parse(text, null, { progressCallback: deadline() });
  if (!tree) {
    loaded.parser.reset();
    throw new RangeError(`${path} took too long to parse`);
  }
  try {
    return use(new SourceFile(loaded, path, text, tree.rootNode));
  } finally {
    tree.delete();
  }
}

function deadline(): () => boolean {
  const end = performance.now() + MAX_STEP_MS;
  return () => performance.now() > end;
}
