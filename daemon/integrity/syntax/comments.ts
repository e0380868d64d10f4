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
  return examplesIn(file.text)
    .filter(({ info }) => RUNS_AS_RUST.test(info))
    .flatMap(({ info, line, lines }) => {
      const attribute = /should_panic|compile_fail/.test(info) ? '#[should_panic] ' : '';
      const body = lines.map((each) => each.replace(/^ *#( |$)/, '')).join('\n');
      const code = `${attribute}fn example_${info.replace(/rust|edition\d+|[, ]/g, '')}() {\n${body}\n}`;
      const statements = file.withFragment(code, (fragment) => readStatements(fragment, line));
      const [first] = statements;
      return first ? [{ ...first, parts: statements.flatMap(({ parts }) => parts) }] : [];
    });
}

/** An example ends at its closing fence, or with its comment. */
function examplesIn(text: string) {
  const examples: { info: string; line: number; lines: string[] }[] = [];
  let open: (typeof examples)[number] | undefined;
  for (const [index, source] of text.split('\n').entries()) {
    const doc = /^\s*\/\/[/!] ?(.*)$/.exec(source)?.[1];
    const info = /^ *`{3,}([^`]*)$/.exec(doc ?? '')?.[1];
    if (info !== undefined && !open) {
      open = { info: info.trim(), line: index + 1, lines: [] };
      examples.push(open);
    } else if (info !== undefined || (doc === undefined && !/^\s*(#\[|\/\/|$)/.test(source))) open = undefined;
    else open?.lines.push(doc ?? '');
  }
  return examples;
}
