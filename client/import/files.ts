import { isUtf8 } from 'node:buffer';
import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { basename, dirname, extname, join, relative, resolve } from 'node:path';
import { badInput, codeOf, messageOf } from '../../shared/errors.ts';
import { decodeText } from '../../shared/project/decode.ts';
import { VENDOR_FOLDERS } from '../../shared/project/vendor.ts';
import { leadsOut } from '../../shared/relative-path.ts';

const MAX_FILES = 25;
const MAX_FILE_KIB = 256;
const EXTENSIONS = ['.md', '.markdown', '.mdx', '.txt'];
const GENERATED_FOLDERS = new Set(['generated', '__generated__', 'out', '_site', '_build', 'site-packages']);
const NOT_PROSE = /^(requirements-.*|constraints|cmakelists|robots|licen[cs]e.*)\.txt$/i;

export interface SourceFile {
  /** Relative to the project's root. */
  path: string;
  text: string;
}

/** The documents at `path`, a file or a folder inside the project, in name order. */
export async function readSourceFiles(path: string, root: string, cwd: string): Promise<SourceFile[]> {
  const realRoot = await realpath(root);
  const target = await resolveInside(realRoot, resolve(await realpath(cwd), path), path);
  const isFolder = (await stat(target)).isDirectory();
  const files: SourceFile[] = [];
  for (const file of isFolder ? await listDocuments(realRoot, target, path) : [target]) {
    const name = relative(realRoot, file);
    const text = await readDocument(file, name);
    if (text.trim()) files.push({ path: name, text });
  }
  if (files.length > 0) return files;
  throw badInput(
    isFolder
      ? `${path} holds no documents to import. Name a folder with ${EXTENSIONS.join(', ')} files, or one such file.`
      : `${path} is empty. Write the objective and the acceptance criteria in it, then import it again.`,
  );
}

const isInside = (root: string, path: string) => !leadsOut(relative(root, path));

async function resolveInside(root: string, path: string, name: string): Promise<string> {
  const real = await realpath(path).catch((error) => (isInside(root, path) ? cannotRead(name)(error) : path));
  if (isInside(root, real)) return real;
  throw badInput(
    isInside(root, path)
      ? `${name} leads out of the project through a symlink, to ${real}. Copy it into the project and import the copy.`
      : `${name} is outside the project (${root}). Copy it into the project and import the copy.`,
  );
}

const cannotRead = (name: string) => (error: unknown) => {
  const code = codeOf(error);
  if (code === 'ENOENT' || code === 'ENOTDIR') throw badInput(`${name} does not exist. Check the path.`);
  throw badInput(`${name} cannot be read (${code ?? messageOf(error)}). Check its permissions and any links to it.`);
};

const isSupported = (file: string) => EXTENSIONS.includes(extname(file).toLowerCase());

/** In a folder, pip's requirements.txt is told from a requirements document by the Python project beside it. */
const isDocument = (name: string, siblings: string[]) =>
  isSupported(name) &&
  !name.startsWith('.') &&
  !NOT_PROSE.test(name) &&
  !(name === 'requirements.txt' && siblings.some((sibling) => /\.py$|^pyproject\.toml$/.test(sibling)));

async function listDocuments(root: string, top: string, topName: string): Promise<string[]> {
  const documents = new Set<string>();
  const folders = new Set([top]);
  for (const folder of folders) {
    const entries = await readdir(folder, { withFileTypes: true }).catch(cannotRead(relative(root, folder) || '.'));
    const siblings = entries.map((entry) => entry.name);
    for (const entry of entries) {
      if (VENDOR_FOLDERS.has(entry.name) || GENERATED_FOLDERS.has(entry.name)) continue;
      const path = join(folder, entry.name);
      const kind = entry.isSymbolicLink() ? await stat(path).catch(() => entry) : entry;
      if (!kind.isDirectory() && !isDocument(entry.name, siblings)) continue;
      const real = entry.isSymbolicLink() ? await resolveInside(root, path, relative(root, path)) : path;
      (kind.isDirectory() ? folders : documents).add(real);
    }
    if (documents.size > MAX_FILES) {
      throw badInput(
        `${topName} holds more than ${MAX_FILES} documents, the most that a goal can have as sources. ` +
          'Import a smaller folder, or single files.',
      );
    }
  }
  const byPlace = (a: string, b: string) => dirname(a).localeCompare(dirname(b), 'en');
  return [...documents].sort(
    (a, b) => byPlace(a, b) || basename(a).localeCompare(basename(b), 'en', { numeric: true }),
  );
}

async function readDocument(file: string, name: string): Promise<string> {
  const stats = await stat(file).catch(cannotRead(name));
  if (!stats.isFile() || !isSupported(file)) {
    throw badInput(`${name} is an unsupported kind of file. Save it as Markdown or text (${EXTENSIONS.join(', ')}).`);
  }
  if (stats.size > MAX_FILE_KIB * 1024) {
    throw badInput(
      `${name} is too large: ${Math.ceil(stats.size / 1024)} KiB, and the limit is ${MAX_FILE_KIB} KiB. ` +
        'Split it, and import the part that this goal covers.',
    );
  }
  const bytes = await readFile(file).catch(cannotRead(name));
  const text = decodeText(bytes);
  if (text.includes('\0')) throw badInput(`${name} is a binary file, not text. Save it as UTF-8 Markdown or text.`);
  if (text.includes('\uFFFD') && !isUtf8(bytes)) {
    const line = text.slice(0, text.indexOf('\uFFFD')).split('\n').length;
    throw badInput(`${name} is not UTF-8 text: line ${line} has bytes that cannot be decoded. Save it as UTF-8.`);
  }
  return text;
}
