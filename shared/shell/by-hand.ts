import { posix } from 'node:path';
import { forEachChild, parse, type Redirection, type SyntaxNode } from 'unbash';
import { wordSet } from '../text.ts';
import { unquoted } from './commands.ts';
import { withoutWrappers } from './wrappers.ts';

/** Programs that write only what they are told to, or given. */
const TEXT_TOOLS = wordSet(`
  echo printf cat tee sed awk gawk head tail tr cut sort uniq grep egrep rg jq yq base64 xxd envsubst dd
  cp mv install ln touch truncate sponge true : yes seq date cd mkdir rm test [
`);
const INTERPRETERS = /^(python[\d.]*|node|perl|ruby|php)$/;
const SHELLS = /^(ba|z|da)?sh$/;
const NAME = /\(\s*["']([^"'\n]{1,400})["']/.source;
/** An XML tree's `write` takes a path, and an open file's takes text. Only the look of it tells them apart. */
const WRITE_TO_PATH = /\.write\(\s*["']([\w./-]{1,400}\.[a-z]+)["']/.source;
const WRITE_IN_CODE = new RegExp(
  `${WRITE_TO_PATH}|open${NAME},\\s*(?:mode=)?["'][wax]|Path${NAME}\\)\\.write_|(?:(?:write|append)File(?:Sync)?|File\\.write|file_put_contents)${NAME}`,
  'g',
);
const STARTS_TOOL = /subprocess|child_process|pytest|unittest|\bsystem\(/;
const MAX_VALUE_LENGTH = 4_000;

interface Reading {
  folder: string;
  variables: Map<string, string>;
  /** Shared with subshells. */
  found: { files: Set<string>; hasRunTool: boolean };
}

const filledIn = (word: string, { variables, folder }: Reading) =>
  word
    .replace(/^~(?=\/|$)/, '$HOME')
    .replace(/\$\{?(\w+)\}?/g, (text, name) => (name === 'PWD' ? folder : (variables.get(name) ?? text)))
    .slice(0, MAX_VALUE_LENGTH);

const targetsOf = (redirects: readonly Redirection[]): string[] =>
  redirects.flatMap((each) => {
    if (each.type !== 'Redirect' || !each.operator.includes('>') || !each.target) return [];
    return each.operator === '>&' && /^(\d+-?|-)$/.test(each.target.value) ? [] : each.target.value;
  });

/** The destination may be a folder, which only the disk can tell, so both readings are given. */
function destinationsOf(args: string[], operands: string[]): string[] {
  const folder = args.includes('-t') ? args[args.indexOf('-t') + 1] : undefined;
  const destination = folder ?? operands.at(-1) ?? '';
  const sources = operands.filter((operand) => operand !== destination);
  const inside = sources.map((source) => posix.join(destination, posix.basename(source)));
  return folder || sources.length > 1 || /(\/|^\.\.?)$/.test(destination) ? inside : [destination, ...inside];
}

/** The files that `sed -i` or `perl -i` edits: its operands, less its scripts. */
function editedInPlace(args: string[]): string[] {
  if (!args.some((arg) => /^(-[a-zA-Z0]*i|--in-place)/.test(arg))) return [];
  const givesScript = (arg = '') => /^(-[a-zA-Z0]*[ef]|--expression|--file)$/.test(arg);
  const operands = args.filter((arg, index) => arg && !arg.startsWith('-') && !givesScript(args[index - 1]));
  return args.some((arg) => givesScript(arg) || arg.startsWith('--expression=')) ? operands : operands.slice(1);
}

/** The files that a text tool writes by its arguments. */
function filesNamed(program: string, args: string[], { found, folder }: Reading): string[] {
  const operands = args.filter((arg) => !arg.startsWith('-'));
  if (/^(tee|sponge|touch|truncate)$/.test(program)) return operands;
  if (/^(cp|install|ln)$/.test(program)) return destinationsOf(args, operands);
  if (program === 'sed' || program === 'perl') return editedInPlace(args);
  if (program === 'dd') return args.flatMap((arg) => (arg.startsWith('of=') ? arg.slice(3) : []));
  if (program !== 'mv') return [];
  // A tool's report is often written under another name, and then moved into place.
  const isToolsOwn = found.hasRunTool && !operands.some((path) => found.files.has(posix.resolve(folder, path)));
  return isToolsOwn ? [] : destinationsOf(args, operands);
}

/** The files that inline code, as in `python -c` or a here-document, writes under a literal name. */
const filesWrittenIn = (code: string): string[] =>
  STARTS_TOOL.test(code) ? [] : [...code.matchAll(WRITE_IN_CODE)].flatMap(([, ...names]) => names.filter(Boolean));

function record(paths: string[], reading: Reading): void {
  for (const path of paths.map((each) => filledIn(each, reading))) {
    if (!/^~|^\/dev\/|[$`]/.test(path)) reading.found.files.add(posix.resolve(reading.folder, path));
  }
}

function readCommand(node: Extract<SyntaxNode, { type: 'Command' }>, reading: Reading, isFedByTool: boolean): boolean {
  for (const each of node.prefix) {
    if (each.type !== 'Assignment' || each.value.type !== 'Word') continue;
    reading.variables.set(each.name, filledIn(each.value.value, reading));
  }
  const words = (node.name ? [node.name, ...node.args] : []).map((word) => filledIn(unquoted(word), reading));
  const start = words.findIndex((word) => !/^(sudo|builtin|exec|\w+=.*)$/s.test(word));
  const [path = ':', ...args] = start < 0 ? [] : withoutWrappers(words.slice(start));
  const program = posix.basename(path);
  const script = SHELLS.test(program) && /^-\w*c$/.test(args[0] ?? '') ? args[1] : undefined;
  const isInlineCode = INTERPRETERS.test(program) && args.some((arg) => /^-(?:[cerp]|[a-z0]*pi?e?|)$/.test(arg));
  const isText = TEXT_TOOLS.has(program) || (isInlineCode && !args.includes('-m'));
  const isTool = script ? read(parse(script), { ...reading }, isFedByTool) : !isText;
  reading.found.hasRunTool ||= isTool;
  if (!isTool && !isFedByTool) record([...targetsOf(node.redirects), ...filesNamed(program, args, reading)], reading);
  if (isInlineCode || (INTERPRETERS.test(program) && args.length === 0)) {
    const documents = node.redirects.flatMap((each) => (each.type === 'HereDoc' ? each.body.text : []));
    if (!isFedByTool) record(filesWrittenIn([...args, ...documents].join('\n')), reading);
  }
  if (program === 'cd' && args[0]) reading.folder = posix.resolve(reading.folder, args[0]).slice(0, MAX_VALUE_LENGTH);
  return isTool;
}

/** Records what the node writes by hand, and gives whether it runs any real tool. */
function read(node: SyntaxNode, outer: Reading, isFedByTool: boolean): boolean {
  if (node.type === 'Command') return readCommand(node, outer, isFedByTool);
  const reading = node.type === 'Subshell' ? { ...outer } : outer;
  const before = { ...reading };
  let hasTool = false;
  forEachChild(node, (child) => {
    hasTool = read(child, reading, isFedByTool || (node.type === 'Pipeline' && hasTool)) || hasTool;
  });
  if (node.type === 'Redirected' && !hasTool && !isFedByTool) record(targetsOf(node.redirects), before);
  return hasTool;
}

/**
 * The absolute paths of the files whose content a shell line makes up or copies, as `echo`, `cp` and `sed -i` do. What a real
 * tool prints is not by hand, even through `tee`. Globs are left as they are written.
 */
export function filesWrittenByHand(line: string, cwd: string, home: string): string[] {
  const found = { files: new Set<string>(), hasRunTool: false };
  try {
    read(parse(line), { folder: cwd, variables: new Map([['HOME', home]]), found }, false);
  } catch {
    // Nested too deeply. What was found until then still holds.
  }
  return [...found.files];
}
