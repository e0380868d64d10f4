import type { Idiom } from './idioms/idioms.ts';

const SKIPS: Idiom[] = ['skip', 'skip.conditional', 'skip.call', 'skip.argument'];
/** Idioms that only say how to read a node. */
const UNMARKED =
  /^(block|body|result|list|table|macro|module|member|count|type|cast|narrows|kept|ignored|directive|alias|as\..*)$/;

/** The idioms of one node. Countless nodes have the same few sets, so each is made once and never changed. */
export class IdiomSet extends Set<Idiom> {
  static readonly EMPTY = new IdiomSet([]);
  readonly #larger = new Map<Idiom, IdiomSet>();
  /** What the node is read as, in place of its own text. */
  readonly spelling: string | undefined;
  readonly isSkip: boolean;
  readonly leavesMark: boolean;

  private constructor(idioms: Idiom[]) {
    super(idioms);
    this.spelling = idioms.find((idiom) => idiom.startsWith('as.'))?.slice(3);
    this.isSkip = isSkip(this);
    this.leavesMark = !idioms.every((idiom) => UNMARKED.test(idiom));
  }

  with(idiom: Idiom): IdiomSet {
    if (this.has(idiom)) return this;
    if (!this.#larger.has(idiom)) this.#larger.set(idiom, new IdiomSet([...this, idiom]));
    return this.#larger.get(idiom) as IdiomSet;
  }
}

export function isSkip(idioms: ReadonlySet<Idiom>): boolean {
  return SKIPS.some((idiom) => idioms.has(idiom));
}
