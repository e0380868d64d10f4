import fs from 'node:fs';

export function syncFolder(folder: string): void {
  const fd = fs.openSync(folder, 'r');
  try {
    fs.fsyncSync(fd);
  } finally {
    fs.closeSync(fd);
  }
}

/** Replaces a file in one step, with content that is already on disk. A symlink at `path` is replaced, not followed. */
export function replaceFile(
  path: string,
  content: string | Uint8Array | (string | Uint8Array)[],
  mode = 0o600,
  isWanted = () => true,
): boolean {
  const temporary = `${path}.tmp`;
  try {
    fs.rmSync(temporary, { force: true });
    const fd = fs.openSync(temporary, 'wx', mode);
    try {
      // Unlike a bare write, this throws on a short one.
      for (const piece of Array.isArray(content) ? content : [content]) fs.writeFileSync(fd, piece);
      fs.fsyncSync(fd);
    } finally {
      fs.closeSync(fd);
    }
    const goesAhead = isWanted();
    if (goesAhead) fs.renameSync(temporary, path);
    else fs.rmSync(temporary);
    return goesAhead;
  } catch (error) {
    fs.rmSync(temporary, { force: true });
    throw error;
  }
}
