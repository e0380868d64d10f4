import type { SourceFile } from './parser.ts';
import { readStatements } from './read.ts';
import type { Statement } from './statement.ts';

// What Go and Rust read from comments, where no grammar looks.

const GO_PLATFORM =
  /(?:^|\/)[_.]|_(?:windows|darwin|linux|freebsd|plan9|js|wasip1|android|ios|solaris|aix|wasm|386|arm|arm64|amd64|s390x|mips)_test\.go$/;
const RUNS_AS_RUST = /^(rust|should_panic|compile_fail|edition\d+|[, ])*$/;

/** The build tag and the part of the file's name that keep Go from compiling it everywhere. */
export function goConstraints({ language, path, text }: SourceFile): string[] {
  if (language !== 'go') return [];
  const header = text.slice(0, Math.max(0, text.search(/^package /m)));
  const tag = /^\/\/go:build (.*)/m.exec(header) ?? /^\/\/ *\+build (.*)/m.exec(header);
  const suffix = GO_PLATFORM.exec(path)?.[0];
  return [...(tag ? [`go:build ${tag[1]?.trim()}`] : []), ...(suffix ? [`the file name part ${suffix}`] : [])];
}

/** The examples in Rust's doc comments, which cargo runs as tests. */
export function docTestsIn(file: SourceFile): Statement[] {
  if (file.language !== 'rust') return [];
  const docs = file.text
    .split('\n')
    .map((line) => /^[ \t]*\/\/[/!] ?(.*)$/.exec(line)?.[1] ?? '')
    .join('\n');
  return [...docs.matchAll(/^ *```(.*)\n([^`]*(?:`(?!``)[^`]*)*)```/gm)].flatMap(
    ({ 1: info = '', 2: body = '', index }) => {
      if (!RUNS_AS_RUST.test(info)) return [];
      const line = docs.slice(0, index).split('\n').length;
      const fails = /should_panic|compile_fail/.test(info);
      const code = `${fails ? '#[should_panic] ' : ''}fn example_${info.replace(/rust|edition\d+|[, ]/g, '')}() {\n${body.replace(/^ *#( |$)/gm, '')}}`;
      const statements = file.withFragment(code, (fragment) => readStatements(fragment, line));
      const [first] = statements;
      return first ? [{ ...first, parts: statements.flatMap(({ parts }) => parts) }] : [];
    },
  );
}
