import type { Part, TextInput, UserMessage } from './api.ts';

/** Why goald made a part. Neither the model nor typed text can set a part's metadata. */
type Purpose = 'command' | 'own';

const marked = (text: string, purpose: Purpose): TextInput => ({ type: 'text', text, metadata: { goald: purpose } });

export const isFor = (purpose: Purpose) => (part: Part) => part.metadata?.goald === purpose;

/** What the user typed after `/goal`. */
export const typedCommand = (line: string): TextInput => marked(line, 'command');

export const forModel = (text: string): TextInput => ({ ...marked(text, 'own'), synthetic: true });

export const forUser = (text: string): TextInput => ({ ...marked(text, 'own'), ignored: true });

/** Adds to a message that has its ids already. OpenCode sorts parts by id, so the new one's extends the last one's. */
export function append({ id, sessionID }: Pick<UserMessage, 'id' | 'sessionID'>, parts: Part[], part: TextInput): void {
  parts.push({ ...part, id: `${parts.at(-1)?.id ?? `prt_${id}`}g`, sessionID, messageID: id });
}
