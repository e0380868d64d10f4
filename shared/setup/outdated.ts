import type { Host } from '../goal/schema.ts';
import { CLAUDE_WAITER } from './bundles.ts';
import type { SetupRecord } from './record.ts';

/** What an earlier `init` did not write: a word that shows it is there, and what is lost without it. */
const NEWER_HOOKS: { host: Host; word: string; loss: string }[] = [
  { host: 'claude', word: CLAUDE_WAITER, loss: 'an answer does not wake Claude Code' },
  { host: 'gemini', word: 'ask_user', loss: "a notice lacks the question in Gemini CLI's dialog" },
];

export function describeOutdatedHooks(record: SetupRecord | undefined): string[] {
  const written = JSON.stringify(Object.values(record?.files ?? {}).map(({ additions }) => additions));
  const lacking = NEWER_HOOKS.filter(({ host, word }) => record?.hosts.includes(host) && !written.includes(word));
  const losses = lacking.map(({ loss }) => loss).join(', and ');
  return losses ? [`goald's hooks are from an earlier version, so ${losses}. Run \`goalctl init\` again.`] : [];
}
