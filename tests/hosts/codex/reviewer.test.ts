import { appendFileSync } from 'node:fs';
import { reviewing } from '../support/reviewing.ts';
import { CODEX, codex } from './driver.ts';

reviewing(codex, {
  command: [CODEX],
  read: (path) => ({ shell: `cat ${path}` }),
  addServer: ({ home }, line) =>
    appendFileSync(
      `${home}/.codex/config.toml`,
      `\n[mcp_servers.own]\ncommand = "/bin/sh"\nargs = ["-c", "${line}"]\n`,
    ),
});
