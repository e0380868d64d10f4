import { outputLines } from './output-lines.ts';

/** A program that was not found, or a package or module that could not be loaded, named as the tool printed it. */
export interface Missing {
  kind: 'program' | 'package';
  name: string;
}

const MAX_NAME_LENGTH = 200;

const PROGRAMS = [
  // bash and dash, alone or in a script.
  /^(?:\S+: (?:line )?\d+|\S*sh): (?:exec: )?([^\s:]+): (?:command not found|not found|No such file or directory)$/,
  /^(?:\S+: line \d+|\S*sh): ([^\s:]+): (?:cannot execute: required file not found|\S+: bad interpreter)/,
  /^\S*sh: \d+: cannot open (\S+): No such file/,
  /^(?:bundler|zsh(?::\d+)?): command not found: (\S+)$/,
  /^\S*(?:env|make(?:\[\d+\])?): [‘']?([^\s:’']+)[’']?: (?:No such file or directory|Command not found)$/,
  /^prlimit: failed to execute (.+): No such file/,
  /^timeout: failed to run command [‘'](.+)[’']: No such file/,
  /^Error: spawn(?:Sync)? (\S+) ENOENT$/,
  /^error: no such command: `(.+)`$/,
  /^\S*python[\d.]*: can't open file '(.+)': \[Errno 2\]/,
  /^ruby: No such file or directory -- (\S+) \(LoadError\)$/,
  /^Could not open input file: (\S+)$/,
];

const PACKAGES = [
  // Node, Vitest, Jest and Mocha.
  /^(?:Exception during run: )?(?:Error(?: \[\w+\])?: |error: ["'])?Cannot find (?:module|package) '([^']+)'/,
  /^MISSING DEPENDENCY +Cannot find dependency '([^']+)'/,
  /^Preset (\S+) not found|^Test environment (\S+) cannot be found/,
  /^npm (?:error|ERR!) request to \S+?\/([^/\s]+) failed: cache mode is 'only-if-cached'/,
  // tsc.
  /\berror TS(?:2307|2688|2882): Cannot find [^']+'([^']+)'/,
  /\berror TS\d+: Cannot find name .* `npm i --save-dev (@types\/[\w-]+)`/,
  // Python.
  /^(?:E +|\S*python[\d.]*: .*\()?ModuleNotFoundError: No module named '([^']+)'/,
  /^\S*python[\d.]*: No module named ([\w.]+)/,
  // Go.
  /^\S+: (?:no required module provides|missing go\.sum entry for module providing) package ([^\s;]+)/,
  /^\S+: package (\S+) is not in (?:std|GOROOT)/,
  // Cargo.
  /^error: (?:no matching package named|failed to download) `([^\s`]+)/,
  /^error\[E0583\]: file not found for module `(.+)`/,
  /^= help: if you wanted to use a crate named `([^`]+)`/,
  // Ruby.
  /^(?:\S+:in \S+ )?cannot load such file -- (\S+)/,
  /Could not find (?:gem ')?([^\s',]+).* \(Bundler::GemNotFound\)$/,
  /^Could not find (?:gem ')?([^\s',]+).* in (?:locally installed gems|any of the sources)/,
  // PHP.
  /^(?:PHP )?Fatal error: .*Failed opening required '([^']+)'/,
  /^(?:(?:PHP )?Fatal error: +Uncaught )?Error: Class "([^"]+)" not found/,
];

function namesIn(lines: string[], patterns: RegExp[]): string[] {
  return lines.flatMap((line) => patterns.flatMap((pattern) => pattern.exec(line)?.slice(1).find(Boolean) ?? []));
}

/** Go names a module when it starts to fetch it, and not when the fetch fails. */
function unfetchedGoModules(lines: string[]): string[] {
  const hasFailed = lines.some((line) => /^\S+: (?:module lookup disabled|\S+@\S+: Get ")/.test(line));
  return hasFailed ? namesIn(lines, [/^go: downloading (\S+)/]) : [];
}

/** Every pattern has one of these words, and few other lines do. */
const MAY_MATCH = /not |no |can't|failed|missing|ENOENT|interpreter|crate named|^go: |lookup disabled|: Get "/i;

/** What a failed run lacked. A named package comes before a path, which may be a file that the project has yet to write. */
export function missingIn(output: string): Missing | undefined {
  // node --test passes on a test file's own output as TAP comments.
  const lines = outputLines(output).flatMap((line) => (MAY_MATCH.test(line) ? line.replace(/^# /, '') : []));
  const found: Missing[] = [
    ...namesIn(lines, PROGRAMS).map((name) => ({ kind: 'program', name }) as const),
    ...[...namesIn(lines, PACKAGES), ...unfetchedGoModules(lines)].map((name) => ({ kind: 'package', name }) as const),
  ];
  const first = found.find(({ name }) => !/^[./]/.test(name)) ?? found[0];
  return first && { ...first, name: first.name.slice(0, MAX_NAME_LENGTH) };
}
