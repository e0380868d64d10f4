import type { Findings } from '../findings.ts';

export type Attributes = Record<string, string | undefined>;

/** One XML format. `parents` names the open elements above the current one, outermost first. */
export type XmlReader = {
  /** Returns a function to be given the element's text. Other text is never gathered. */
  open(name: string, attributes: Attributes, parents: string[]): ((text: string) => void) | undefined;
  close?(name: string): void;
  finish(): Findings;
};
