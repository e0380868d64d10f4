import { anyOf } from '../reports/output/any-of.ts';

/**
 * The command lines of daemons that a tool starts on demand, and then shares with every later caller. The user's editor
 * or the agent may be using one by the time the check ends, and the next check would be slow without it.
 */
export const SHARED_DAEMON = anyOf([
  // Gradle, Kotlin, mvnd and Bazel.
  /\borg\.gradle\.launcher\.daemon\.bootstrap\.GradleDaemon\b|\bGradle Worker Daemon\b/,
  /\bKotlinCompileDaemon\b|\borg\.mvndaemon\.mvnd\b|^(?:bazel|blaze)\(/,
  // .NET.
  /\bVBCSCompiler\b|\bMSBuild\.dll .*\/nodeReuse:true/,
  // Compiler caches, linters and task runners.
  /^\S*\bsccache *$|^\S*\b(?:eslint_d|prettierd)\b|\/eslint_d\/lib\/daemon\.js|\bdmypy (?:run|start|restart)\b/,
  /\/nx\/\S*daemon\/server\/start\.js|^\S*\bturbo (?:\S+ )?daemon\b/,
  // Services of the user's that a build happens to be the first to need.
  /^\S*\b(?:watchman|gpg-agent|dirmngr|keyboxd)\b|^\S*\badb .*\bfork-server\b|^ssh: \S+ \[mux\]/,
  /\bfsmonitor--daemon\b|\bcredential-cache--daemon\b/,
]);

/** A daemon or a reviewer, which an agent's hook may start and which must outlive that agent. */
export const GOALD_PROGRAM = /\/goald\.cjs -C |\/goald-reviewer\.cjs /;
