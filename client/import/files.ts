import { isUtf8 } from 'node:buffer';
import { lstat, readdir, readFile, realpath, stat } from 'node:fs/promises';
import { basename, dirname, extname, join, relative, resolve } from 'node:path';
import { badInput, codeOf, messageOf } from '../../shared/errors.ts';
import { MAX } from '../../shared/goal/limits.ts';
import { decodeText } from '../../shared/project/decode.ts';
import { VENDOR_FOLDERS } from '../../shared/project/vendor.ts';
import { leadsOut } from '../../shared/relative-path.ts';

const MAX_FILE_KIB = 256;
/** Task Master keeps every finished task, with its notes, in one file. */
const MAX_JSON_KIB = 8192;
const EXTENSIONS = ['.md', '.markdown', '.mdx', '.txt'];
const GENERATED_FOLDERS = new Set(['generated', '__generated__', 'out', '_site', '_build', 'site-packages']);
const NOT_PROSE = /^(requirements-.*|constraints|cmakelists|robots|licen[cs]e.*)\.txt$/i;

/** What a shell puts in place of `<(command)`. */
const PIPE = /^\/dev\/(?:stdin|fd\/\d+)$/;

export interface SourceFile {
  /** Relative to the project's root, if it lies there. */
  path: string;
  /** The absolute path. Text from a pipe has none. */
  location?: string;
  text: string;
}

/** Where paths are looked up. */
export interface Place {
  root: string;
  cwd: string;
  /** The user gave the path to `goalctl`, so it may lie outside the project. */
  mayLeaveProject?: boolean;
  /** Called only for the path `-`. */
  readStdin?: () => Uint8Array;
}

/** Which of a folder's files are read. */
interface Selection {
  withJson: boolean;
  max: number;
}

/** The documents at `path`, a file or a folder, in name order. */
export async function readSourceFiles(
  path: string,
  place: Place,
  selection: Selection = { withJson: false, max: MAX.sources },
): Promise<SourceFile[]> {
  if (path === '-' || (place.mayLeaveProject && PIPE.test(path))) return [await readPipe(path, place)];
  const root = await realpath(place.root);
  const target = await resolveNamed(root, path, place);
  const isFolder = (await stat(target)).isDirectory();
  const files: SourceFile[] = [];
  for (const file of isFolder ? await listDocuments(root, target, path, selection) : [target]) {
    const read = await readDocument(root, file);
    if (read.text.trim()) files.push(read);
  }
  if (files.length > 0) return files;
  throw badInput(
    isFolder
      ? `${path} holds no documents to import. Name a folder with ${EXTENSIONS.join(', ')} files, or one such file.`
      : `${path} is empty. Write the objective and the acceptance criteria in it, then import it again.`,
  );
}

/** The purpose of an OpenSpec change is in its proposal, above its `tasks.md` and its `specs/NAME/spec.md`. */
export async function readProposalBeside({ location }: SourceFile, place: Place): Promise<SourceFile | undefined> {
  const folder = location?.replace(/\/(?:specs\/(?:(?!specs\/)[^/]+\/){1,3}spec|tasks|design)\.md$/, '');
  if (folder === location) return undefined;
  const file = `${folder}/proposal.md`;
  const isThere = (await lstat(file).catch(() => undefined))?.isFile();
  return isThere ? readDocument(await realpath(place.root), file) : undefined;
}

async function readPipe(path: string, { readStdin }: Place): Promise<SourceFile> {
  if (path === '-' && !readStdin) throw badInput('"-" means standard input, which only `goalctl` has. Name a file.');
  const name = 'standard input';
  const text = decode(path === '-' && readStdin ? readStdin() : await readFile(path).catch(cannotRead(path)), name);
  if (!text.trim()) throw badInput('Nothing came on standard input. Check the command that should print the text.');
  return { path: name, text };
}

const isInside = (root: string, path: string) => !leadsOut(relative(root, path));
const nameOf = (root: string, path: string) => (isInside(root, path) ? relative(root, path) || '.' : path);

async function resolveNamed(root: string, name: string, { cwd, mayLeaveProject }: Place): Promise<string> {
  const path = resolve(await realpath(cwd), name);
  if (isInside(root, path)) return followLinks(root, path, name);
  const real = await realpath(path).catch(mayLeaveProject ? cannotRead(name) : () => path);
  if (mayLeaveProject || isInside(root, real)) return real;
  throw badInput(
    `${name} is outside the project (${root}). Copy it into the project, or run \`goalctl import\` in a terminal.`,
  );
}

/** Whoever made a link may not be the user, so it must stay in the project, or in the folder outside it that they named. */
async function followLinks(top: string, path: string, name: string): Promise<string> {
  const real = await realpath(path).catch(cannotRead(name));
  if (isInside(top, real)) return real;
  throw badInput(
    `${name} leads out of the project through a symlink, to ${real}. Copy it into the project and import the copy.`,
  );
}

const cannotRead = (name: string) => (error: unknown) => {
  const code = codeOf(error);
  if (code === 'ENOENT' || code === 'ENOTDIR') throw badInput(`${name} does not exist. Check the path.`);
  throw badInput(`${name} cannot be read (${code ?? messageOf(error)}). Check its permissions and any links to it.`);
};

const isProse = (file: string) => EXTENSIONS.includes(extname(file).toLowerCase());
const isJson = (file: string) => /\.json$/i.test(file);

/** In a folder, pip's requirements.txt is told from a requirements document by the Python project beside it. */
const isDocument = (name: string, siblings: string[], withJson: boolean) =>
  (isProse(name) || (withJson && isJson(name))) &&
  !name.startsWith('.') &&
  !NOT_PROSE.test(name) &&
  !(name === 'requirements.txt' && siblings.some((sibling) => /\.py$|^pyproject\.toml$/.test(sibling)));

async function listDocuments(
  root: string,
  top: string,
  topName: string,
  { withJson, max }: Selection,
): Promise<string[]> {
  const documents = new Set<string>();
  const folders = new Set([top]);
  for (const folder of folders) {
    const entries = await readdir(folder, { withFileTypes: true }).catch(cannotRead(nameOf(root, folder)));
    const siblings = entries.map((entry) => entry.name);
    for (const entry of entries) {
      if (VENDOR_FOLDERS.has(entry.name) || GENERATED_FOLDERS.has(entry.name)) continue;
      const path = join(folder, entry.name);
      const kind = entry.isSymbolicLink() ? await stat(path).catch(() => entry) : entry;
      if (!kind.isDirectory() && !isDocument(entry.name, siblings, withJson)) continue;
      const real = entry.isSymbolicLink()
        ? await followLinks(isInside(root, top) ? root : top, path, nameOf(root, path))
        : path;
      (kind.isDirectory() ? folders : documents).add(real);
    }
    if (documents.size > max) {
      throw badInput(
        `${topName} holds more than ${max} documents, the most that goald reads at once. Name a smaller folder, or single files.`,
      );
    }
  }
  const byPlace = (a: string, b: string) => dirname(a).localeCompare(dirname(b), 'en');
  return [...documents].sort(
    (a, b) => byPlace(a, b) || basename(a).localeCompare(basename(b), 'en', { numeric: true }),
  );
}

async function readDocument(root: string, location: string): Promise<SourceFile> {
  const path = nameOf(root, location);
  const stats = await stat(location).catch(cannotRead(path));
  if (!stats.isFile() || !(isProse(location) || isJson(location))) {
    throw badInput(`${path} is an unsupported kind of file. Save it as Markdown or text (${EXTENSIONS.join(', ')}).`);
  }
  requireSize(stats.size, path);
  return { path, location, text: decode(await readFile(location).catch(cannotRead(path)), path) };
}

function requireSize(bytes: number, name: string): void {
  const limit = isJson(name) ? MAX_JSON_KIB : MAX_FILE_KIB;
  if (bytes <= limit * 1024) return;
  throw badInput(
    `${name} is too large: ${Math.ceil(bytes / 1024)} KiB, and the limit is ${limit} KiB. ` +
      'Split it, and import the part that this goal covers.',
  );
}

function decode(bytes: Uint8Array, name: string): string {
  requireSize(bytes.length, name);
  const text = decodeText(bytes);
  if (text.includes('\0')) throw badInput(`${name} is a binary file, not text. Save it as UTF-8 Markdown or text.`);
  if (text.includes('\uFFFD') && !isUtf8(bytes)) {
    const line = text.slice(0, text.indexOf('\uFFFD')).split('\n').length;
    throw badInput(`${name} is not UTF-8 text: line ${line} has bytes that cannot be decoded. Save it as UTF-8.`);
  }
  return text;
}
