import { MASK } from './redact.ts';

/** Shorter text would be masked where it stands by chance. */
export const MIN_LENGTH = 8;
const CUT = /^(\n?…|\.\.\.)/;

/** What stays the same in base64 wherever the value begins, as it does in `user:value`. */
function base64Forms(value: string): string[] {
  const bytes = Buffer.from(value);
  const middles = [0, 1, 2].map((skip) => bytes.subarray(skip, bytes.length - ((bytes.length - skip) % 3)));
  return [bytes, ...middles].map((part) => part.toString('base64'));
}

/** A value that looks secret, in the forms in which programs print it. */
export class SecretValue {
  readonly text: string;
  /** The variable that held it. */
  readonly name: string;
  readonly #forms: string[];
  /** Whether the repository holds it, which makes it no secret. Unset until that has been looked up. */
  isTracked: boolean | undefined;

  constructor(name: string, text: string) {
    this.name = name;
    this.text = text;
    const inQuery = new URLSearchParams({ '': text }).toString().slice(1);
    const forms = [
      text,
      JSON.stringify(text).slice(1, -1),
      inQuery,
      inQuery.replaceAll('+', '%20'),
      ...base64Forms(text),
    ];
    this.#forms = [...new Set(forms)].filter(({ length }) => length >= MIN_LENGTH);
  }

  isIn(text: string): boolean {
    return this.maskIn(text) !== text;
  }

  maskIn(text: string): string {
    return this.#maskCut(this.#forms.reduce((masked, form) => masked.replaceAll(form, MASK), text));
  }

  /** Runners and reports shorten long values, which leaves a start before an ellipsis or an end after one. */
  #maskCut(text: string): string {
    const value = this.text;
    const [head, tail] = [value.slice(0, MIN_LENGTH), value.slice(-MIN_LENGTH)];
    const pieces = new Set<string>();
    for (let at = text.indexOf(head); at >= 0; at = text.indexOf(head, at + MIN_LENGTH)) {
      let length = MIN_LENGTH;
      while (length < value.length && text[at + length] === value[length]) length++;
      if (CUT.test(text.slice(at + length, at + length + 3))) pieces.add(value.slice(0, length));
    }
    for (let at = text.indexOf(tail); at >= 0; at = text.indexOf(tail, at + MIN_LENGTH)) {
      const end = at + MIN_LENGTH;
      let length = MIN_LENGTH;
      while (length < value.length && text[end - length - 1] === value.at(-length - 1)) length++;
      if (text.endsWith('…', end - length) || text.endsWith('...', end - length)) pieces.add(value.slice(-length));
    }
    return [...pieces]
      .sort((a, b) => b.length - a.length)
      .reduce((masked, piece) => masked.replaceAll(piece, MASK), text);
  }
}
