import type { Nodes, RootContent } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { frontmatterFromMarkdown } from 'mdast-util-frontmatter';
import { gfmTableFromMarkdown } from 'mdast-util-gfm-table';
import { frontmatter } from 'micromark-extension-frontmatter';
import { gfmTable } from 'micromark-extension-gfm-table';
import { parseDocument } from 'yaml';
import { type Label, labelOf, tidy } from './lines.ts';
import { topicOf } from './topics.ts';

/** A document's parts, with their text as it was written. */
export type Block =
  | { kind: 'heading'; depth: number; text: string }
  | { kind: 'text'; text: string; label?: Label }
  | { kind: 'item'; blocks: Block[]; number?: number; column?: number }
  | { kind: 'table'; rows: string[][] }
  | { kind: 'code'; text: string }
  | { kind: 'rule' };

// Text is sliced from the source, so inline syntax needs no parsing; and plain text indents without meaning code.
const UNUSED = ['attention', 'labelStartLink', 'labelStartImage', 'labelEnd', 'htmlText', 'definition', 'codeIndented'];

export function readBlocks(text: string): Block[] {
  const source = tidy(text);
  const hasFrontMatter = /^---\n(?:#.*\n)*\s*[\w-]+:/.test(source);
  const tree = fromMarkdown(source, {
    extensions: [{ disable: { null: UNUSED } }, gfmTable(), ...(hasFrontMatter ? [frontmatter()] : [])],
    mdastExtensions: [gfmTableFromMarkdown(), frontmatterFromMarkdown()],
  });
  const textOf = (nodes: Nodes[]) =>
    nodes.length ? source.slice(nodes[0]?.position?.start.offset, nodes.at(-1)?.position?.end.offset) : '';

  const toBlocks = (node: RootContent): Block[] => {
    switch (node.type) {
      case 'heading':
        return [{ kind: 'heading', depth: node.depth, text: textOf(node.children) }];
      case 'paragraph':
        return splitAtLabels(textOf([node]));
      case 'blockquote':
        return node.children.flatMap(toBlocks);
      case 'list':
        return node.children.map((item) => ({
          kind: 'item',
          blocks: item.children.flatMap(toBlocks),
          number: node.ordered ? Number.parseInt(textOf([item]), 10) : undefined,
          column: item.position?.start.column,
        }));
      case 'table':
        return [{ kind: 'table', rows: node.children.map((row) => row.children.map((cell) => textOf(cell.children))) }];
      case 'code':
        return [{ kind: 'code', text: node.value }];
      case 'thematicBreak':
        return [{ kind: 'rule' }];
      case 'yaml':
        return frontMatterBlocks(node.value);
      default:
        return [];
    }
  };
  return tree.children.flatMap(toBlocks);
}

function splitAtLabels(paragraph: string): Block[] {
  const blocks: Block[] = [];
  let open: { text: string } | undefined;
  for (const line of paragraph.split('\n').map((raw) => raw.replace(/^[\s>]+(?<=\s|^)/, ''))) {
    const label = labelOf(line);
    if (open && !label) {
      open.text += `\n${line}`;
      continue;
    }
    const block: Block = { kind: 'text', text: line, label };
    blocks.push(block);
    open = label?.rest === '' ? undefined : block;
  }
  return blocks;
}

/** The title, and keys that name a section, such as `goal` or `acceptance_criteria`. */
function frontMatterBlocks(yaml: string): Block[] {
  const document = parseDocument(yaml, { logLevel: 'silent' });
  const data: unknown = document.errors.length ? undefined : document.toJS();
  return Object.entries(data ?? {}).flatMap(([title, value]): Block[] => {
    if (title === 'title' && typeof value === 'string') return [{ kind: 'heading', depth: 0, text: value }];
    const topic = topicOf(title);
    if (!topic) return [];
    const items = [value].flat().map((item) => ({ kind: 'item' as const, blocks: [textBlock(item)] }));
    return [{ kind: 'text', text: title, label: { title, topic, rest: '' } }, ...items, { kind: 'rule' }];
  });
}

function textBlock(value: unknown): Block {
  const parts = typeof value === 'object' ? Object.entries(value ?? {}).map((entry) => entry.join(': ')) : [value];
  return { kind: 'text', text: parts.join('; ') };
}
