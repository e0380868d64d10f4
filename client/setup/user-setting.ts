import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { replaceFile } from '../../shared/project/durable.ts';
import { parseJson, readTextFile } from '../../shared/project/json-file.ts';
import type { Paths } from '../../shared/project/paths.ts';
import { removeAt, setValue } from '../../shared/setup/json-edit.ts';

/** Sets or removes one value of the user's config, and keeps its comments. Only the user can read the file afterwards. */
export function setUserSetting({ userConfig }: Paths, at: string[], value: unknown): void {
  const file = existsSync(userConfig) ? realpathSync(userConfig) : userConfig;
  const found = readTextFile(file);
  const text = found?.trim() ? found : '{}\n';
  parseJson(text, file, { handwritten: true });
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  replaceFile(file, value === undefined ? removeAt(text, at) : setValue(text, at, value));
}
