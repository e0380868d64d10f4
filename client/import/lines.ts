import { stripVTControlCharacters } from 'node:util';
import { type Topic, topicOf } from './topics.ts';

const STEP = /^[*_]*(given|when|then|and|but|dado|dada|cuando|quando|entonces|então|angenommen|wenn|dann)(?!\p{L})/iu;
const BOLD_LABEL = /^[^\p{L}\p{N}*_`|>#+-]*(?:[\d.]+ )?(\*\*|__)(.{1,100}?)\1( ?\(.{1,60}?\))?( ?[:：])?(.*)$/u;
const PLAIN_LABEL = /^([^:：`|]{1,60})(?:[:：](.*))?$/;

/** The Given/When/Then keyword that opens this text, in lower case. */
export const stepOf = (text: string): string | undefined => STEP.exec(text)?.[1]?.toLowerCase();

/** Whether this opens one entry of a list, as "AC1", "Risk 2" and "Scenario:" do. */
export const isEntryTitle = (text = ''): boolean =>
  /^[*_]*(?:AC|SC|R|Q|scenario|criterion|risk|question)(?:[ #-]*\d|:)/i.test(text);

export interface Label {
  title: string;
  topic: Topic | undefined;
  /** What follows the label on its line. */
  rest: string;
}

/** A line that works as a heading: `**Risks**`, `**Goal:** ship it`, `Constraints:` or `OPEN QUESTIONS`. */
export function labelOf(line: string): Label | undefined {
  if (stepOf(line)) return undefined;
  const bold = BOLD_LABEL.exec(line);
  if (bold) {
    const [, , title = '', , colon, rest = ''] = bold;
    const isLabel = colon || /[:：]$/.test(title) || /^\s*(?:$|[-–—] )/.test(rest);
    const label = { title: title.replace(/[:：]$/, ''), rest: rest.replace(/^\s*[-–—] /, '').trim() };
    return isLabel ? { ...label, topic: topicOf(label.title) } : undefined;
  }
  const [, title = '', rest] = PLAIN_LABEL.exec(line) ?? [];
  if (/^(?:[-*+] |[#>])/.test(title)) return undefined;
  // Without a colon, the last line of a wrapped sentence could pass for a title.
  if (rest === undefined && (/^\p{Ll}|[.,;?!]$/u.test(title) || title.split(' ').length > 5)) return undefined;
  const topic = topicOf(title);
  const isTitle = rest === undefined ? topic || /^\p{Lu}[\p{Lu} &/-]{3,}$/u.test(title) : topic || !rest.trim();
  return isTitle ? { title, topic, rest: rest?.trim() ?? '' } : undefined;
}

/** Rewrites what people type in plain text, or paste from a word processor, as the Markdown that they meant. */
export function tidy(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/\r\n?/g, '\n')
    .replace(/[\u00A0\u202F\u3000]/g, ' ')
    .replace(/(?![\n\t])[\p{Cc}\uFEFF\u200B]/gu, '')
    .trimStart()
    .split('\n')
    .map((line) => tidyLine(line.trimEnd()))
    .join('\n');
}

function tidyLine(line: string): string {
  const html = /^\s*(?:<details>)?<(?:h([1-6])|summary)\b[^>]*>(.*)<\/(?:h\d|summary)>$/i.exec(line);
  if (html) {
    const title = html[2]?.replace(/<[^<>]*>/g, '');
    return html[1] ? `${'#'.repeat(Number(html[1]))} ${title}` : `\n**${title}**\n`;
  }
  // Markdown would take everything from a lone tag to the next blank line as HTML.
  const tag = /^\s*<(\/?)([\w-]+)(?: [^<>]*)?>$/.exec(line);
  if (tag) return topicOf(tag[2] ?? '') && tag[2] !== 'context' ? `\n${tag[1] ? '***' : `**${tag[2]}**`}\n` : '';
  const marked = line
    .replace(/^(\s*)(?:[•◦▪●○‣·–☐☑☒]\s*|(?=\[[ xX]\] )|\(?[a-z]\) |\(\d+\) )/, '$1- ')
    .replace(/^(\s*)-(?=\[[ xX]\])/, '$1- ')
    .replace(/^#{1,6}(?=[^\s#])/, (marks) => (topicOf(line) ? `${marks} ` : marks));
  // Right under a list, a label would be read as more of the last item.
  return /^\S/.test(marked) && !/^\d+[.)] /.test(marked) && labelOf(marked) ? `\n${marked}` : marked;
}

/** One line of prose, without comments or bold marks. Code spans and globs stay as written. */
export function plainText(markdown: string): string {
  return markdown
    .replace(/\s+/g, (space) => (space.includes('\n') ? ' ' : space))
    .replace(
      /(`+).+?\1|<!--(?:(?!<!--).)*?-->|(?<![\w/*])\*\*(?![\s/*])(.{1,2000}?)(?<![\s/])\*\*/g,
      (all, ticks?: string, bold?: string) => (ticks ? all : (bold ?? '')),
    )
    .trim();
}
