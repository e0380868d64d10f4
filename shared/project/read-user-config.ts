import { getNodeValue, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { codeOf, messageOf } from '../errors.ts';
import { isObject, parseJson, readTextFile } from './json-file.ts';
import { type UserConfig, userConfigSchema } from './user-config.ts';

/** Something in the user's config that is not in effect. */
export interface ConfigFault {
  /** The setting, such as `notify.webhook.url`. Empty if any setting may be lost. */
  key: string;
  message: string;
}

/** Without one of its values, such a section would name another server than the user meant. */
const ALL_OR_NOTHING: unknown[] = ['neo4j', 'phone'];

/** A missing comma changes no value. */
function isWhole(text: string): boolean {
  const errors: ParseError[] = [];
  parseTree(text, errors, { allowTrailingComma: true });
  return errors.every(({ error }) => printParseErrorCode(error) === 'CommaExpected');
}

/** The sections of a file with a syntax error that are whole. Half a URL or half a command is never used. */
function wholeSections(text: string): Record<string, unknown> {
  const root = parseTree(text);
  const sections = (root?.type === 'object' && root.children) || [];
  return Object.fromEntries(
    sections.flatMap(({ children: [name, value] = [] }) =>
      value && isWhole(text.slice(value.offset, value.offset + value.length))
        ? [[name?.value, getNodeValue(value)]]
        : [],
    ),
  );
}

function readSections(file: string, faults: ConfigFault[]): Record<string, unknown> {
  let text = '';
  try {
    text = readTextFile(file) ?? '';
    const written = text.trim() ? (parseJson(text, file, { handwritten: true }) ?? {}) : {};
    if (isObject(written)) return written;
    faults.push({ key: '', message: `${file} does not hold an object. Put the settings between { and }.` });
    return {};
  } catch (error) {
    faults.push({ key: '', message: messageOf(error) });
    // An error with a code is a file that was not read, or is past the limits.
    return codeOf(error) ? {} : wholeSections(text);
  }
}

/** A copy without the value at the path. Where that value is missing, the section that needs it goes. */
function without(value: unknown, [key, ...rest]: PropertyKey[]): unknown {
  if (key === undefined || typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) return undefined;
  const entries = Object.entries(value).flatMap(([name, child]) => {
    const kept = name === String(key) ? without(child, rest) : child;
    return kept === undefined ? [] : [[name, kept]];
  });
  return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}

/** The user's settings. A bad value is left out and named among the faults, and all others stay in effect. */
export function readUserConfig(file: string): UserConfig & { faults: ConfigFault[] } {
  const faults: ConfigFault[] = [];
  let written: unknown = readSections(file, faults);
  for (;;) {
    const { data, error } = userConfigSchema.safeParse(written ?? {});
    const [issue] = error?.issues ?? [];
    if (!issue) return { ...(data as UserConfig), faults };
    const isUnknown = issue.code === 'unrecognized_keys';
    const path = [...issue.path, ...(isUnknown ? issue.keys.slice(0, 1) : [])];
    const key = path.join('.');
    const why = isUnknown ? 'There is no such setting. Check its spelling, or remove it.' : issue.message;
    faults.push({ key, message: `${file}: ${key}: ${why}` });
    written = without(written, ALL_OR_NOTHING.includes(path[0]) ? path.slice(0, 1) : path);
  }
}
