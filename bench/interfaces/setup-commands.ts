import { TOKEN, telegramServer } from '../../tests/support/telegram.ts';
import type { Part, Timer } from './timer.ts';

const HOSTS = ['claude', 'codex', 'gemini', 'pi', 'opencode', 'copilot'];

/** Against a stand-in for Telegram on loopback, whose user sends the code at once. */
async function phone(timer: Timer): Promise<void> {
  let close = () => {};
  const telegram = await telegramServer((end) => (close = end));
  const settings = { alarm: { mute: true }, phone: { token: TOKEN, apiRoot: telegram.url } };
  timer.project.write('../.config/goald/config.json', JSON.stringify(settings));
  function onStderr(text: string): void {
    const code = /start=(\w+)/.exec(text)?.[1];
    if (code) telegram.send(code);
  }
  try {
    await timer.command('phone pair', [], { onStderr });
    await timer.command('phone unpair');
  } finally {
    close();
  }
}

export const timeSetupCommands: Part = async (timer) => {
  for (const line of ['help', 'help all', 'help set', 'version', 'completion bash']) await timer.command(line);
  await timer.command('completion bash --words', ['goalctl\nruns\nlog\n']);
  const hosts = HOSTS.flatMap((host) => ['--host', host]);
  await timer.command('init', hosts, { label: 'for six hosts' });
  // No host is installed.
  await timer.command('doctor', [], { exits: [0, 1] });
  for (const line of ['uninstall', 'alarm test', 'daemon status', 'daemon stop']) await timer.command(line);
  for (const line of ['status', 'receipt']) await timer.command(line, [], { label: 'with the daemon down' });
  await timer.command('daemon start');
  await phone(timer);
  await timer.command('service install');
  await timer.command('service uninstall');
  timer.project.ctl('daemon', 'start');
};
