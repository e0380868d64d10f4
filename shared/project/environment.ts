import type { Env } from './paths.ts';

/** Set, to the project's root, for every check. */
export const UNDER_CHECK = 'GOALD_CHECK';

const HOST_VARIABLES =
  /^(ANTHROPIC_(API_KEY|AUTH_TOKEN|CUSTOM_HEADERS)|CLAUDE_\w+|CLAUDECODE|AI_AGENT|AGENT|CODEX_\w+|OPENAI_API_KEY|OPENROUTER_API_KEY|GEMINI_\w+|GOOGLE_API_KEY|AWS_BEARER_TOKEN_BEDROCK|PI_\w+|OPENCODE\w*|TRACEPARENT|LISTEN_(FDS|PID|FDNAMES))$/;

const TOOLCHAIN_VARIABLES =
  /^(PATH|NODE_PATH|NVM_(DIR|BIN)|(VOLTA|PNPM|JAVA|MAVEN|M2|GRADLE_USER|CARGO|RUSTUP|GEM|ANDROID)_HOME|BUN_INSTALL|VIRTUAL_ENV|CONDA_(PREFIX|DEFAULT_ENV)|PYTHONPATH|PYENV_(ROOT|VERSION)|RBENV_(ROOT|VERSION)|GEM_PATH|GO(PATH|ROOT|BIN|TOOLCHAIN|CACHE|MODCACHE)|RUSTUP_TOOLCHAIN|CARGO_TARGET_DIR|DOTNET_ROOT|SDKROOT|DEVELOPER_DIR|ASDF_(DIR|DATA_DIR)|MISE_DATA_DIR|(DY)?LD_LIBRARY_PATH|PKG_CONFIG_PATH|CC|CXX)$/;

const keep = (env: Env, wanted: (name: string) => boolean) =>
  Object.fromEntries(
    Object.entries(env).filter((entry): entry is [string, string] => entry[1] !== undefined && wanted(entry[0])),
  );

/** The environment less the hosts' credentials and session markers. */
export const withoutHost = (env: Env) => keep(env, (name) => !HOST_VARIABLES.test(name));

/** The only part of an environment that is ever written to disk. */
export const toolchainOf = (env: Env) => keep(env, (name) => TOOLCHAIN_VARIABLES.test(name));
