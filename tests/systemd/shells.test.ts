import fs from 'node:fs';
import { expect, test } from 'vitest';
import { openTerminal } from '../hosts/support/terminal.ts';
import { PROGRAMS, scratchProject } from '../support/scratch.ts';

test.each([
  ['bash --norc', 'source <(goalctl completion bash)'],
  ['zsh -f', 'autoload -U compinit; compinit -u; source <(goalctl completion zsh)'],
  ['zsh -f', 'goalctl completion zsh > ~/bin/_goalctl; fpath=(~/bin $fpath); autoload -U compinit; compinit -u'],
  ['fish --no-config', 'goalctl completion fish | source'],
])('Tab completes in %s after: %s', async (shell, load) => {
  const { base, root, home, env } = scratchProject();
  fs.symlinkSync(`${PROGRAMS}/goalctl.cjs`, `${home}/bin/goalctl`);
  const terminal = await openTerminal(shell.split(' '), { base, cwd: root, env: { ...env, LANG: 'C.UTF-8' } });
  await terminal.enter(`${load}; printf 'load%s\\n' ed`);
  await terminal.waitFor('loaded');
  for (const [typed, completed] of [
    ['unb', 'unblock'],
    ['-C . task fa', '-C . task fail'],
    ['set "a b" --max-st', 'set "a b" --max-stops'],
    ['init --host op', 'init --host opencode'],
    ['import app', 'import app.txt'],
  ]) {
    await terminal.type(`goalctl ${typed}`);
    await terminal.press('Tab');
    expect(await terminal.waitFor(`goalctl ${completed}`)).not.toMatch(/error|not found/i);
    await terminal.press('C-u');
  }
  await terminal.type('goalctl daemon st');
  await terminal.press('Tab', 'Tab');
  await terminal.waitFor(/^(?=[\s\S]*\bstatus\b)(?=[\s\S]*\bstop\b)/);
});
