import { parse } from 'smol-toml';
import { readTextFile } from '../../../shared/project/json-file.ts';
import type { Env } from '../../../shared/project/paths.ts';

interface UserConfig {
  mcp_servers?: object;
  model_provider?: string;
  model_providers?: Record<string, { env_key?: string; requires_openai_auth?: boolean }>;
}

export const codexHome = ({ CODEX_HOME, HOME }: Env): string => CODEX_HOME || `${HOME}/.codex`;

export const readUserConfig = (env: Env) => parse(readTextFile(`${codexHome(env)}/config.toml`) ?? '') as UserConfig;
