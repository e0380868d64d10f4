import { type ParseError, parse as parseJsonc } from 'jsonc-parser';
import { SaxesParser } from 'saxes';
import { parse as parseToml } from 'smol-toml';
import { parse as parseYaml } from 'yaml';

/** Reads TOML, YAML or JSON with comments. Throws when the text is not what the path says. */
export function parseData(path: string, text: string): unknown {
  if (path.endsWith('.toml')) return parseToml(text);
  if (/\.ya?ml$/.test(path)) return parseYaml(text, { logLevel: 'error' });
  const errors: ParseError[] = [];
  const data = parseJsonc(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors.length > 0) throw new SyntaxError('not JSON');
  return data;
}

/** An XML element's attributes and text, and a list of its children for each of their names. */
export function parseXml(text: string): unknown {
  const root: Record<string, unknown> = {};
  const open = [root];
  const parser = new SaxesParser();
  const append = (key: string, value: unknown) => {
    const parent = open.at(-1) ?? root;
    parent[key] = [parent[key] ?? [], value].flat();
  };
  const addText = (content: string) => void (content.trim() && append('#text', content.trim()));
  parser.on('opentag', ({ name, attributes }) => {
    const element = Object.fromEntries(Object.entries(attributes).map(([key, value]) => [`@${key}`, value]));
    append(name, element);
    open.push(element);
  });
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('closetag', () => void open.pop());
  parser.write(text).close();
  return root;
}

/** The same text for the same data, in whatever order its keys were written. */
export const canonical = (data: unknown): string =>
  JSON.stringify(data, (_, value) =>
    value && typeof value === 'object' && !Array.isArray(value)
      ? Object.entries(value)
          .sort(([a], [b]) => (a < b ? -1 : 1))
          .map(([key, each]) => [`${key}:`, each])
      : value,
  ) ?? '';

/** The lines that are neither blank nor comments. */
export const linesOf = (text: string): string[] =>
  text
    .split('\n')
    .map((line) => line.trimEnd())
    .filter((line) => !/^\s*($|#(?!!)|;(?!;))/.test(line));

/** An INI file's values by heading and key. A value that runs over several lines is a list. */
export function parseIni(text: string): Record<string, Record<string, string[]>> {
  const headings = new Map<string, Map<string, string[]>>();
  let [heading, key] = ['', ''];
  for (const line of linesOf(text)) {
    const isHeading = line.startsWith('[');
    if (isHeading) heading = line;
    const values = headings.get(heading) ?? new Map<string, string[]>();
    headings.set(heading, values);
    if (isHeading) continue;
    const [, name, value = line.trim()] = /^(\S[^=:]*?)\s*[=:]\s*(.*)/.exec(line) ?? [];
    key = name ?? key;
    values.set(key, [...(values.get(key) ?? []), ...(value ? [value] : [])]);
  }
  return Object.fromEntries([...headings].map(([name, values]) => [name, Object.fromEntries(values)]));
}
