/** Bounds the work that any one pattern can do on a line. */
const MAX_LINE = 400;
/** What Turborepo, pnpm, Yarn, concurrently and Docker Compose put before each line of a task's output. */
const TASK_PREFIX =
  /^(?:[\w@/.-]+:[a-z][\w:-]*: |[\w@/.-]+ (?:test|lint|check|build)[\w:-]*: |\[[a-z\d@][\w@/.:-]*\]:? |[\w.-]+[-_]\d+ +\| )/;
/** `src/a.c:main: error` and `[error] ...` look like prefixed lines, but the prefix is their point. */
const NOT_A_TASK = /^(?:\S+\.[a-z]{1,4}:|\[(?:error|warn)|\S+::|Total tests: )/;

function withoutPrefix(line: string): string {
  const prefix = TASK_PREFIX.exec(line)?.[0];
  return prefix && !NOT_A_TASK.test(prefix) ? line.slice(prefix.length) : line;
}

/** The lines that are not blank, clipped, with their indentation. */
export function indentedLines(output: string): string[] {
  const lines: string[] = [];
  for (const raw of output.match(/[^\r\n]+/g) ?? []) {
    const line = withoutPrefix(raw.length > MAX_LINE ? raw.trimStart().slice(0, MAX_LINE) : raw).trimEnd();
    if (line) lines.push(line);
  }
  return lines;
}

/** The lines that are not blank, trimmed and clipped. */
export const outputLines = (output: string): string[] => indentedLines(output).map((line) => line.trimStart());

/** Long enough for any test's name. */
const MAX_INDENTED_LINE = 2_000;

/** The lines that are not blank, with their indentation, by the task that printed them. Tasks may run at the same time. */
export function linesByTask(output: string): Map<string, string[]> {
  const tasks = new Map<string, string[]>();
  for (const raw of output.match(/[^\r\n]+/g) ?? []) {
    const whole = raw.slice(0, MAX_INDENTED_LINE);
    const line = withoutPrefix(whole);
    const task = whole.slice(0, whole.length - line.length).replace(/[\s:|]+$/, '');
    if (!tasks.has(task)) tasks.set(task, []);
    if (line.trim()) tasks.get(task)?.push(line.trimEnd());
  }
  return tasks;
}
