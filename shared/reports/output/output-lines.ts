/** Bounds the work that any one pattern can do on a line. */
const MAX_LINE = 400;
/** What Turborepo, pnpm, Yarn, concurrently and Docker Compose put before each line of a task's output. */
const TASK_PREFIX =
  /^(?:[\w@/.-]+:[a-z][\w:-]*: |[\w@/.-]+ (?:test|lint|check|build)[\w:-]*: |\[[a-z\d@][\w@/.:-]*\]:? |[\w.-]+[-_]\d+ +\| )/;
/** `src/a.c:main: error` and `[error] ...` look like prefixed lines, but the prefix is their point. */
const NOT_A_TASK = /^(?:\S+\.[a-z]{1,4}:|\[(?:error|warn)|\S+::)/;

function withoutPrefix(line: string): string {
  const prefix = TASK_PREFIX.exec(line)?.[0];
  return prefix && !NOT_A_TASK.test(prefix) ? line.slice(prefix.length) : line;
}

/** The lines that are not blank, trimmed and clipped. */
export function outputLines(output: string): string[] {
  const lines: string[] = [];
  for (const raw of output.match(/[^\r\n]+/g) ?? []) {
    const line = withoutPrefix(raw.length > MAX_LINE ? raw.trimStart().slice(0, MAX_LINE) : raw).trim();
    if (line) lines.push(line);
  }
  return lines;
}
