import { globSync } from 'tinyglobby';
import { CodexTranscript } from '../../../shared/hosts/codex-transcript.ts';
import type { Env } from '../../../shared/project/paths.ts';
import type { Launch } from '../agent.ts';
import { tokensOf } from './events.ts';
import { codexHome } from './user-config.ts';

export function transcriptOf(env: Env): Launch['transcript'] {
  const errors = new CodexTranscript();
  let replies = 0;
  return {
    find: (session) => globSync(`sessions/**/rollout-*-${session}.jsonl`, { cwd: codexHome(env), absolute: true })[0],
    reader: {
      readLine(line, news) {
        errors.readLine(line, news);
        if (!line.includes('"type":"token_usage_record"')) return;
        news.usages.push({ id: String(replies++), tokens: tokensOf(JSON.parse(line.toString()).payload.usage) });
      },
    },
  };
}
