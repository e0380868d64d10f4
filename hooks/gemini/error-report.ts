import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Env } from '../../shared/project/paths.ts';

const PREFIX = 'gemini-client-error-Turn.run-';
/** Gemini CLI exits within moments of writing its report. */
const RECENT_MS = 10_000;

/** Headless, Gemini CLI gives an API error to no hook and no transcript, but writes a report that names the project. */
export function reportedError(cwd: string | undefined, env: Env): string | undefined {
  const folder = env.TMPDIR || env.TMP || env.TEMP || '/tmp';
  const isOursAndRecent = (path: string) => {
    const stats = statSync(path);
    return stats.isFile() && stats.uid === process.getuid?.() && Date.now() - stats.mtimeMs < RECENT_MS;
  };
  try {
    // The names end in the time.
    const names = readdirSync(folder).filter((name) => name.startsWith(PREFIX));
    const paths = names.sort().map((name) => join(folder, name));
    const reports = paths.filter(isOursAndRecent).map((path) => readFileSync(path, 'utf8'));
    const report = reports.findLast((text) => cwd && text.includes(cwd));
    return report && String(JSON.parse(report).error.message);
  } catch {
    // The file is Gemini CLI's own. Without it, the user is told only that the session ended.
    return undefined;
  }
}
