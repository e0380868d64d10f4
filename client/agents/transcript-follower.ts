import type { ApiError } from '../../shared/hosts/api-error.ts';
import { readTranscript, type TranscriptNews } from '../../shared/hosts/transcript.ts';
import { statOf } from '../../shared/project/file-version.ts';
import { type Account, type Launch, sum } from './agent.ts';

/**
 * Each call of the result adds the tokens that are new in the transcript to the account, so that a killed turn's
 * count too. It gives the error that the transcript ends on.
 */
export function transcriptFollower(
  transcript: Launch['transcript'],
  account: Account,
  resumed: string | undefined,
): () => Promise<ApiError | undefined> {
  const began = Date.now();
  /** A reply may be written several times. */
  const replies = new Map<string, number>();
  const news: TranscriptNews = { usages: [] };
  let path = resumed && transcript?.find(resumed);
  let offset = (path && statOf(path)?.size) || 0;

  async function read(): Promise<void> {
    path ||= account.session && transcript?.find(account.session);
    if (!path || !transcript) return;
    offset = await readTranscript(path, offset, transcript.reader, news);
    for (const { id, tokens, at = began } of news.usages.splice(0)) if (at >= began) replies.set(id, tokens);
    account.tokens = Math.max(account.tokens, sum(...replies.values()));
  }

  // The file is the host's own. Without it, only the events count.
  return () =>
    read().then(
      () => news.error ?? undefined,
      () => undefined,
    );
}
