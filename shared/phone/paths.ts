import { type Env, projectPaths, stateHome } from '../project/paths.ts';

/** A user has one phone process, whatever the project. */
export function phonePaths(env: Env) {
  const { runtimeHome, userConfig } = projectPaths('/', env);
  const runtime = `${runtimeHome}/phone`;
  const state = `${stateHome(env)}/phone`;
  return {
    userConfig,
    state,
    /** What each message in the chat showed, and which updates have been handled. */
    messages: `${state}/messages.json`,
    /** Why the chat cannot be read, for `status`. */
    problem: `${runtime}/problem`,
    runtimeHome,
    runtime,
    socket: `${runtime}/socket`,
    pid: `${runtime}/pid`,
  };
}

export type PhonePaths = ReturnType<typeof phonePaths>;
