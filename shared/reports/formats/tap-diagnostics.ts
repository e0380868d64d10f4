import { indentOf } from '../names/reading.ts';

const TELLING_KEY = /^(?:message|error|name|operator|expected|actual|wanted|found|got|diff)$/;
const MAX_LENGTH = 1_000;

/** What follows a TAP result to explain it: comments, or a YAML block, in which no line is TAP. */
export class Diagnostics {
  message = '';
  /** Node's mark on a result that is no test. */
  isSuite = false;
  #block: { indent: number; keyIndent?: number; key?: string | undefined } | undefined;
  #hadBlock = false;

  /** Says whether the line belongs to the result. */
  read(line: string): boolean {
    const [text, indent] = [line.trim(), indentOf(line)];
    if (this.#block && (indent < this.#block.indent || (indent === this.#block.indent && text === '...'))) {
      this.#block = undefined;
      return text === '...';
    }
    if (this.#block) {
      this.#block.keyIndent ??= indent;
      const [, key, value = ''] = (indent <= this.#block.keyIndent && /^(\w+):(?: [|>][-+]?$)?(.*)/.exec(text)) || [];
      this.#block.key = key ?? this.#block.key;
      this.isSuite ||= key === 'type' && value.includes('suite');
      if (TELLING_KEY.test(this.#block.key ?? '')) this.#add(/^(?:message|error)$/.test(key ?? '') ? value : text);
      return true;
    }
    if (text === '---' && indent > 0) {
      [this.#block, this.#hadBlock] = [{ indent }, true];
      return true;
    }
    if (text.startsWith('#') && !this.#hadBlock && !text.startsWith('# Subtest')) this.#add(text.slice(1));
    return false;
  }

  #add(text: string): void {
    if (this.message.length < MAX_LENGTH) this.message += ` ${text.trim()}`;
  }
}
