import type { Code, ListItem, Nodes, RootContent } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { badInput } from '../../shared/errors.ts';
import { ESCAPED, LOOKS_LIKE_A_FIELD, SECTIONS, type SectionName } from './format.ts';

/** A list item: its own text as typed, the fenced block under it, and the items under it. */
export interface Entry {
  line: number;
  text: string;
  /** Typed over several lines, which `text` joins with spaces. */
  wrapped: boolean;
  block?: string;
  children: Entry[];
}

export interface Outline {
  prose(section: SectionName): string | undefined;
  entries(section: SectionName): Entry[];
}

// Only headings, lists and fences give structure. All else is the user's text.
const UNUSED = [
  'attention',
  'labelStartLink',
  'labelStartImage',
  'labelEnd',
  'htmlText',
  'htmlFlow',
  'definition',
  'codeIndented',
  'blockQuote',
  'setextUnderline',
  'thematicBreak',
];

export const errorAt = (line: number, problem: string) => badInput(`Line ${line}: ${problem}`);

const lineOf = (node: Nodes) => node.position?.start.line ?? 1;

function sectionNamed(title: string): SectionName | undefined {
  const name = title.replace(/[\s#*_:-]+/g, ' ').trim();
  return SECTIONS.find((section) => section.toLowerCase() === name.toLowerCase());
}

export function readOutline(markdown: string): Outline {
  const source = markdown
    .replace(/\r\n?/g, '\n')
    .replace(/^(?:\s*<!--.*?-->)*\s*/s, (comments) => comments.replace(/[^\n]/g, ''));
  const tree = fromMarkdown(source, { extensions: [{ disable: { null: UNUSED } }] });
  const textOf = (nodes: Nodes[]) =>
    nodes.length ? source.slice(nodes[0]?.position?.start.offset, nodes.at(-1)?.position?.end.offset).trim() : '';

  const sections = new Map<SectionName, RootContent[]>();
  let current: SectionName | undefined;
  for (const node of tree.children) {
    const text = textOf([node]);
    const name = node.type === 'heading' || /^#.*$/.test(text) ? sectionNamed(text) : undefined;
    if (name) {
      if (sections.has(name)) throw errorAt(lineOf(node), `"${name}" appears twice. Merge the two sections.`);
      sections.set(name, []);
      current = name;
    } else if (node.type === 'heading' && (node.depth < 3 || (current !== 'Goal' && current !== 'Brief'))) {
      throw errorAt(
        lineOf(node),
        `"${text}" is not a section. Use ${SECTIONS.join(', ')}; a heading inside the brief needs ### or more.`,
      );
    } else if (current) {
      // An open fence would take every later section for its own text.
      if (node.type === 'code') blockOf(node);
      sections.get(current)?.push(node);
    } else throw errorAt(lineOf(node), 'this text is in no section. Move it under "# Goal".');
  }

  function blockOf(node: Code): string {
    const text = textOf([node]);
    const fence = /^(?:`+|~+)/.exec(text)?.[0] ?? '```';
    if (!new RegExp(`\\n[ \\t]*${fence}+$`).test(text)) {
      throw errorAt(lineOf(node), `this block is never closed. End it with ${fence}, indented like its first line.`);
    }
    if (node.lang !== ESCAPED) return node.value;
    try {
      const value: unknown = JSON.parse(node.value);
      if (typeof value === 'string') return value;
    } catch {
      // Reported below, like a value that is not a string.
    }
    throw errorAt(
      lineOf(node),
      `an "${ESCAPED}" block holds one JSON string. Fix it, or remove the word "${ESCAPED}".`,
    );
  }

  function entriesOf(nodes: RootContent[]): Entry[] {
    return nodes.flatMap((node) => {
      if (node.type === 'list') return node.children.map(entryOf);
      if (/^<!--(?:(?!-->).)*-->$/s.test(textOf([node]))) return [];
      throw errorAt(lineOf(node), 'this text is not a list item. Start it with "- ", or remove it.');
    });
  }

  function entryOf(item: ListItem): Entry {
    const line = lineOf(item);
    const end = item.children.findIndex(
      (node) => node.type === 'code' || (node.type === 'list' && lineOf(node) > line),
    );
    const own = end < 0 ? item.children : item.children.slice(0, end);
    const rest = item.children.slice(own.length);
    const lines = textOf(own)
      .split('\n')
      .map((text) => text.trim());
    const stray = lines.findIndex(
      (text, index) => index > 0 && (LOOKS_LIKE_A_FIELD.test(text) || /^(?:•|-\w)/.test(text)),
    );
    if (stray > 0) throw errorAt(line + stray, 'this line would join the one above. Start it with "- ".');
    const block = rest[0]?.type === 'code' ? blockOf(rest[0]) : undefined;
    const children = entriesOf(rest.slice(block === undefined ? 0 : 1));
    return { line, text: lines.filter(Boolean).join(' '), wrapped: lines.length > 1, block, children };
  }

  return {
    prose(section) {
      const nodes = sections.get(section) ?? [];
      return nodes.length === 1 && nodes[0]?.type === 'code' ? blockOf(nodes[0]) : textOf(nodes) || undefined;
    },
    entries: (section) => entriesOf(sections.get(section) ?? []),
  };
}
