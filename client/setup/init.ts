import { existsSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { badInput } from '../../shared/errors.ts';
import { HOSTS, type Host } from '../../shared/goal/schema.ts';
import { requireInside, resolveContextFile } from '../../shared/project/config.ts';
import { ensureProjectFolder } from '../../shared/project/folder.ts';
import { shellWord } from '../../shared/shell/quote.ts';
import { plain } from '../../shared/text.ts';
import { type Context, listFlag, type Run, textFlag } from '../commands/command.ts';
import { stopDaemon } from '../commands/daemon.ts';
import { discoverChecks } from '../discover/discover.ts';
import { requireUser } from './agent-guard.ts';
import { type Edit, isChange, planEdit } from './edits.ts';
import { trackedAmong } from './git.ts';
import { hostNamed } from './host-name.ts';
import type { InstallTarget } from './host-setup.ts';
import { HOST_SETUPS } from './hosts/index.ts';
import { connectedHosts, install, planRemoval } from './install.ts';
import { findOnPath, installTargetOf } from './install-target.ts';
import { removeService } from './service.ts';
import { diagnoseShell } from './shell.ts';

function chooseHosts(target: InstallTarget, names: string[]): Host[] {
  const installed = () => HOSTS.filter((host) => findOnPath(HOST_SETUPS[host].program, target.env));
  const chosen = [...(names.length > 0 ? names.map(hostNamed) : installed()), ...connectedHosts(target)];
  if (chosen.length > 0) return HOSTS.filter((host) => chosen.includes(host));
  throw badInput(`No agent is on the PATH. Name yours: goalctl init --host ${HOSTS.join('|')}`);
}

function contextFileEdits({ connection, flags, cwd }: Context): Edit[] {
  const { root, config } = connection.paths;
  const given = textFlag(flags, 'context-file');
  if (given === undefined) return [];
  const value = relative(root, resolveContextFile(root, relative(root, resolve(realpathSync.native(cwd), given))));
  const file = relative(root, config);
  return [planEdit(root, file, [{ kind: 'json-value', file, at: ['contextFile'], value }], [])];
}

const changesOf = (edits: Edit[]) =>
  edits.filter(isChange).map(({ file, before, after }) => ({
    file,
    action: !before ? 'created' : after ? 'changed' : 'removed',
  }));

const changeLines = (edits: Edit[]) => changesOf(edits).map(({ file, action }) => `  ${action} ${plain(file)}`);

function firstGoal(root: string, cwd: string): string {
  const checks = discoverChecks({ root, cwd }).filter(({ recommended }) => recommended);
  const quoted = (command: string) => (/["$`\\!]/.test(command) ? shellWord(command) : `"${command}"`);
  const flags = checks.length > 0 ? checks.map(({ command }) => quoted(command)) : ['"YOUR TEST COMMAND"'];
  return plain(`Next: goalctl set "The test suite passes" --check ${flags.join(' --check ')}`);
}

export const init: Run = async (context) => {
  const { connection, flags, paint } = context;
  const { paths, env } = connection;
  await requireUser(connection);
  if (env.HOME && existsSync(env.HOME) && realpathSync.native(env.HOME) === paths.root) {
    throw badInput("This is your home folder, where an agent's settings apply everywhere. Run init inside a project.");
  }
  requireInside(paths.root, paths.config);
  const target = installTargetOf(connection);
  const hosts = chooseHosts(target, listFlag(flags, 'host'));
  const edits = await install(target, hosts, contextFileEdits(context));
  ensureProjectFolder(paths);

  const touched = edits.filter((edit) => isChange(edit) && edit.record && edit.path !== paths.config);
  const tracked = await trackedAmong(
    target,
    touched.flatMap(({ file, record }) => (record?.additions[0]?.label ? [] : file)),
  );
  const shell = diagnoseShell(target);
  const warnings = [
    ...tracked.map(
      (file) => `${file} is tracked by git. Leave goald's lines, which name this machine's paths, out of your commits.`,
    ),
    ...(shell.state === 'ok' ? [] : [`${shell.detail} ${shell.remedy}`]),
  ];
  const notes = hosts.flatMap((host) => HOST_SETUPS[host].notes(target));
  const titles = new Intl.ListFormat('en').format(hosts.map((host) => HOST_SETUPS[host].title));
  const lines = [
    `goald is connected to ${titles} in ${plain(paths.root)}.`,
    ...(edits.some(isChange) ? changeLines(edits) : ['  Nothing needed changing.']),
    ...notes,
    ...warnings.map((warning) => paint('yellow', plain(warning))),
    existsSync(paths.live)
      ? 'Next: start your agent here and tell it to work on the goal. `goalctl status` shows it.'
      : firstGoal(paths.root, context.cwd),
  ];
  return { text: lines.join('\n'), json: { hosts, changes: changesOf(edits), notes, warnings } };
};

export const uninstall: Run = async (context) => {
  const { connection } = context;
  const { folder, live } = connection.paths;
  await requireUser(connection);
  const { edits, remove } = await planRemoval(installTargetOf(connection));
  remove();
  const hadService = removeService(connection);
  const { stopped } = (await stopDaemon(context)).json as { stopped: boolean };
  if (existsSync(folder) && readdirSync(folder).join() === '.gitignore') rmSync(folder, { recursive: true });
  const lines = [
    edits.some(isChange) ? "goald is out of this project's agent settings." : 'No agent here is connected to goald.',
    ...changeLines(edits),
    ...(hadService ? ['The systemd service is removed.'] : []),
    `${stopped ? 'The daemon has stopped. ' : ''}Any goal and its history are kept.`,
    ...(existsSync(live)
      ? ['A session that is open may keep its hooks until you restart it. `goalctl pause` frees it now.']
      : []),
  ];
  return { text: lines.join('\n'), json: { changes: changesOf(edits), stopped } };
};
