import { randomBytes } from 'node:crypto';
import { badInput, refused } from '../../shared/errors.ts';
import { callPhone } from '../../shared/phone/call.ts';
import { PAIRING_MS } from '../../shared/phone/requests.ts';
import { decodeText } from '../../shared/project/decode.ts';
import { readUserConfig } from '../../shared/project/read-user-config.ts';
import { BOT_TOKEN } from '../../shared/project/user-config.ts';
import { formatDuration, oneLine } from '../../shared/text.ts';
import { requireUser } from '../setup/agent-guard.ts';
import { setUserSetting } from '../setup/user-setting.ts';
import type { Context, Run } from './command.ts';

const GET_A_TOKEN = 'In Telegram, send /newbot to @BotFather, which gives you a token.';

/** Never from an argument, which other users and the shell's history can see. */
async function askToken({ isLive, io }: Context): Promise<string> {
  const typed = isLive
    ? await (await import('../terminal/prompts.ts')).askSecret(`${GET_A_TOKEN} Paste it here:`)
    : decodeText(Buffer.from(io?.readStdin() ?? []));
  if (BOT_TOKEN.test(typed.trim())) return typed.trim();
  throw badInput(`A bot's token is digits, a colon and letters. ${GET_A_TOKEN} Give it at the prompt, or on stdin.`);
}

export const pair: Run = async (context) => {
  const { connection, io } = context;
  const { env, paths } = connection;
  await requireUser(connection);
  const { phone, faults } = readUserConfig(paths.userConfig);
  const fault = faults.find(({ key }) => key === '' || key.startsWith('phone'));
  if (fault) throw badInput(fault.message);
  if (!phone?.token) setUserSetting(paths, ['phone', 'token'], await askToken(context));
  const bot = await callPhone(env, 'identify', {}).catch((error) => {
    // A token that has never worked is not kept, so that the next try asks again.
    if (!phone?.token) setUserSetting(paths, ['phone', 'token'], undefined);
    throw error;
  });

  const code = randomBytes(8).toString('hex');
  const waiting = callPhone(env, 'pair', { code }, io?.signal);
  // The code is shown only once the phone process waits for it.
  await callPhone(env, 'ping', {});
  const name = oneLine(bot);
  io?.err(`On your phone, open https://t.me/${name}?start=${code} and press Start, or send ${code} to @${name}.\n`);
  const paired = await waiting;
  if (!paired)
    throw refused(`No chat sent the code within ${formatDuration(PAIRING_MS)}. Run \`goalctl phone pair\` again.`);
  setUserSetting(paths, ['phone', 'chat'], paired.chat);
  await callPhone(env, 'greet', {});
  return {
    text: `Paired with ${oneLine(paired.name)}. The notices of all your projects now go to that chat.`,
    json: { paired: true, bot, chat: paired.chat },
  };
};

export const unpair: Run = async ({ connection }) => {
  const { paths } = connection;
  await requireUser(connection);
  const { phone, faults } = readUserConfig(paths.userConfig);
  if (!phone?.chat && faults.length === 0) return { text: 'No phone is paired.', json: { unpaired: false } };
  setUserSetting(paths, ['phone', 'chat'], undefined);
  return {
    text: `Unpaired. The chat gets no more notices, and is ignored. The bot's token stays in ${paths.userConfig}.`,
    json: { unpaired: true },
  };
};
