import type { InstallTarget } from '../../setup/host-setup.ts';
import { isTrusted, stub } from '../../setup/hosts/pi.ts';
import type { Launch } from '../agent.ts';
import type { TurnRequest } from '../turn.ts';

/** Pi does not read a flag with `=`. */
export const launchWorking = ({ spare, session, title, model, prompt }: TurnRequest, goald: InstallTarget): Launch => ({
  args: [
    ...['--print', '--mode', 'json', '--extension', `${spare}/goald.js`],
    isTrusted(goald) ? '--approve' : '--no-approve',
    ...(session ? ['--session', session] : ['--name', `goald: ${title}`]),
    ...(model ? ['--model', model] : []),
  ],
  input: prompt,
  files: { [`${spare}/goald.js`]: stub(goald) },
});
