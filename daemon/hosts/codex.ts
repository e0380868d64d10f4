import type { HostProfile, TranscriptNews } from './profile.ts';

interface TaskEvent {
  payload?: { error?: { message?: string } | null };
}

/** Codex's hooks do not tell an API error that ends the turn from one that is retried. Its transcript does. */
function readLine(line: Buffer, news: TranscriptNews): void {
  if (!line.includes('"type":"event_msg","payload":{"type":"task_')) return;
  const { payload }: TaskEvent = JSON.parse(line.toString());
  news.failure = payload?.error?.message;
}

export const codex: HostProfile = { sharesOneProcess: true, createTranscriptReader: () => ({ readLine }) };
