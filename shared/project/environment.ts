import type { Env } from './paths.ts';

/** Set, to the project's root, for every check. */
export const UNDER_CHECK = 'GOALD_CHECK';

/** Set, to the run's id, for every process of an agent that goald started. */
export const RUN = 'GOALD_RUN';

/** Holds the mark of an agent that goald started. What the agent's hooks leave running must not inherit it. */
export const AGENT_MARKS = 'GOALD_AGENT_MARKS';

/** Set for a host that was given goald's hooks at its launch, so that any which `init` installed do not run as well. */
export const SKIP_HOOKS = 'GOALD_SKIP_HOOKS';

const HOST_VARIABLES =
  /^(GOALD_(RUN|AGENT_MARKS|SKIP_HOOKS)|ANTHROPIC_(API_KEY|AUTH_TOKEN|CUSTOM_HEADERS)|CLAUDE_\w+|CLAUDECODE|AI_AGENT|AGENT|CODEX_\w+|COPILOT_\w+|OPENAI_API_KEY|OPENROUTER_API_KEY|GEMINI_\w+|GOOGLE_API_KEY|AWS_BEARER_TOKEN_BEDROCK|PI_\w+|OPENCODE\w*|TRACEPARENT|LISTEN_(FDS|PID|FDNAMES))$/;

const TOOLCHAIN_VARIABLES =
  /^(PATH|NODE_PATH|NVM_(DIR|BIN)|(VOLTA|PNPM|JAVA|MAVEN|M2|GRADLE_USER|CARGO|RUSTUP|GEM|ANDROID)_HOME|BUN_INSTALL|VIRTUAL_ENV|CONDA_(PREFIX|DEFAULT_ENV)|PYTHONPATH|PYENV_(ROOT|VERSION)|RBENV_(ROOT|VERSION)|GEM_PATH|GO(PATH|ROOT|BIN|TOOLCHAIN|CACHE|MODCACHE)|RUSTUP_TOOLCHAIN|CARGO_TARGET_DIR|DOTNET_ROOT|SDKROOT|DEVELOPER_DIR|ASDF_(DIR|DATA_DIR)|MISE_DATA_DIR|(DY)?LD_LIBRARY_PATH|PKG_CONFIG_PATH|CC|CXX)$/;

/** What git sets for its hooks and aliases. They would point a check's git at the index or repository of that moment. */
const GIT_VARIABLES =
  /^GIT_(DIR|COMMON_DIR|(IMPLICIT_)?WORK_TREE|(INDEX|GRAFT|SHALLOW)_FILE|PREFIX|NAMESPACE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH|CONFIG(_PARAMETERS)?|NO_REPLACE_OBJECTS|REPLACE_REF_BASE|EXEC_PATH|REFLOG_ACTION|PUSH_\w+|(AUTHOR|COMMITTER)_DATE)$/;
/** git sets these for a commit's hooks. Elsewhere they are the user's own. */
const COMMIT_VARIABLES = /^GIT_(AUTHOR_(NAME|EMAIL)|EDITOR)$/;
/** These differ between two commands in one shell. */
const SHELL_VARIABLES = /^(_|PWD|OLDPWD|SHLVL)$/;

const isGits = (name: string, env: Env) =>
  GIT_VARIABLES.test(name) || (!!env.GIT_INDEX_FILE && COMMIT_VARIABLES.test(name));

const keep = (env: Env, wanted: (name: string) => boolean) =>
  Object.fromEntries(
    Object.entries(env).filter((entry): entry is [string, string] => entry[1] !== undefined && wanted(entry[0])),
  );

/** The environment less the hosts' credentials and session markers, and git's own variables. */
export const withoutHost = (env: Env) => keep(env, (name) => !HOST_VARIABLES.test(name) && !isGits(name, env));

/** What a check gets of an environment. `passed` names the hosts' variables that the user lets through. */
export const forChecks = (env: Env, passed: string[] = []) =>
  keep(
    env,
    (name) =>
      !isGits(name, env) && (passed.includes(name) || !(HOST_VARIABLES.test(name) || SHELL_VARIABLES.test(name))),
  );

/** The names of the API keys that are set, and that checks do not get. */
export const withheldKeys = (env: Env, passed: string[]): string[] =>
  Object.keys(env)
    .filter(
      (name) =>
        env[name] && HOST_VARIABLES.test(name) && /KEY|TOKEN(_|$)|SECRET|HEADERS/.test(name) && !passed.includes(name),
    )
    .sort();

export const isToolchain = (name: string): boolean => TOOLCHAIN_VARIABLES.test(name);

export const toolchainOf = (env: Env) => keep(env, isToolchain);
