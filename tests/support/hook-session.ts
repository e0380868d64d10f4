import { appendFileSync } from 'node:fs';
import { claude } from '../../hooks/claude/adapter.ts';
import { codex } from '../../hooks/codex/adapter.ts';
import { copilot } from '../../hooks/copilot/adapter.ts';
import { gemini } from '../../hooks/gemini/adapter.ts';
import { runHook } from '../../hooks/run-hook.ts';
import { goalctl, type Project } from './project.ts';

/** A Codex or Gemini CLI session, as its hooks, its transcript and its shell appear to goald. */
export function hookSession(project: Project, host: string, id: string, env: { hook?: object; shell: object }) {
  const { root } = project;
  const transcript = `${project.home}/${id}.jsonl`;
  return {
    id,
    transcript,
    record: (...lines: object[]) =>
      appendFileSync(transcript, lines.map((line) => `${JSON.stringify(line)}\n`).join('')),
    ctl: (...args: string[]) => goalctl(project, args, { env: env.shell }),
    /** What the hook prints, as the host would parse it. */
    async hook(hook_event_name: string, payload: object = {}, moreEnv = {}) {
      const input = JSON.stringify({
        session_id: id,
        cwd: root,
        transcript_path: transcript,
        hook_event_name,
        ...payload,
      });
      const { stdout = {}, exit = 0 } = await runHook(
        { claude, codex, gemini, copilot }[host],
        input,
        { ...project.env, ...env.hook, ...moreEnv },
        () => root,
      );
      if (exit !== 0) throw new Error(`The hook exited ${exit}`);
      return JSON.parse(JSON.stringify(stdout));
    },
  };
}
