import { describe, expect, test } from 'vitest';
import { redact, shapesIn } from '../../../shared/secrets/redact.ts';
import { Secrets } from '../../../shared/secrets/secrets.ts';
import { scratchProject } from '../../support/scratch.ts';

const findSecret = async (text: string) => [...shapesIn(text)][0]?.shape.kind;
const secretsOf = (env: object, files = {}) => new Secrets(scratchProject({ files, git: false }).root, { ...env });

// Put together here, so that no scanner finds a secret in the repository.
const random = (length: number) => 'q7Zk2Rw9Xb4Tn6Vd'.repeat(20).slice(0, length);
const pem = (edge: string) => `-----${edge} RSA ${'PRIVATE'} KEY-----`;
const weak = ['hunter', 2].join('');

describe('a secret is named, and masked where it stands', () => {
  test.each([
    ['an AWS access key', 'use ', `AKIA${random(16).toUpperCase()}`, ' here'],
    ['a GitHub token', '\x1b[31m', `ghp_${random(36)}`, '\x1b[0m'],
    ['a GitLab token', '(', `glpat-${random(20)}`, ')'],
    ['an Anthropic API key', 'key ', `sk-ant-api03-${random(90)}`, ''],
    ['an OpenAI API key', '"', `sk-proj-${random(60)}`, '"'],
    ['a Slack token', '', `xoxb-1234567890-${random(24)}`, ''],
    ['a Stripe key', '', `sk_live_${random(24)}`, ''],
    ['a Google credential', '?key=', `AIza${random(35)}`, '&a'],
    ['a package registry token', '', `npm_${random(36)}`, ''],
    ['a JSON web token', 'jwt ', `eyJ${random(20)}.eyJ${random(40)}.${random(43)}`, ''],
    ['a private key', 'a\n', `${pem('BEGIN')}\n${random(64)}\n${random(64)}\nAb==\n${pem('END')}`, '\nb'],
    ['a private key', '{"k":"', `${pem('BEGIN')}\\n${random(64)}\\n${pem('END')}`, '"}'],
    ['a private key', 'cut off: ', `${pem('BEGIN')}\r\n${random(64)}\r\n${random(30)}`, ''],
    ['a password in a URL', 'postgres://app:', `p@${weak}`, '@db:5432/app'],
    ['an authorization header', 'Authorization: Basic ', `${random(22)}==`, '\n'],
    ['an authorization header', "{ authorization: 'Bearer ", random(12), "' }"],
    ['a password on a command line', 'mysql -u root -p', 'swordfish', ' shop'],
    ['a password on a command line', "+ mysqldump -h db -p'", 'two words', "' shop"],
    ['a password on a command line', 'sshpass -p ', weak, ' ssh -p 22 host'],
    ['a password on a command line', 'docker login -u a -p ', weak, ''],
    ['a password on a command line', 'redis-cli -h db -a ', weak, ' ping'],
    ['a password on a command line', 'curl -s https://h/a -u ana:', 'swordfish', ' -v'],
    ['a password on a command line', 'curl -su "ana:', weak, '"'],
    ['a password on a command line', 'curl  https://h \\\n  -u ana:', weak, ''],
    ['a password on a command line', 'curl --user=ana:', weak, ''],
    ['a password in a connection string', 'Server=db;Uid=sa;Pwd=', 'swordfish', ';Encrypt=yes'],
    ['a password in a connection string', 'DSN=db;PWD=', '{a;b c}', ';'],
    ['a password in a connection string', 'Host=db; Password=', 'fish', ''],
    ['a cookie', '> Cookie: ', `theme=dark; sid=${random(12)}`, '\n'],
    ['a cookie', "'set-cookie': [ '", `connect.sid=s%3A${random(12)}; Path=/`, "' ]"],
    ['a cookie', 'curl -b "', `sid=${random(12)}`, '" h'],
    ['a password or key', 'password=', weak, ' next'],
    ['a password or key', 'DB_PASSWORD=', 'swordfish', '\n'],
    ['a password or key', '{"password": "', weak, '"}'],
    ['a password or key', 'login --password ', weak, ''],
    ['a password or key', 'aws_secret_access_key = ', `${random(20)}/${random(19)}`, ''],
    ['a password or key', 'password=', 'swordfish', '&a=1'],
    ['a password or key', "password: '", `${weak};&(x)`, "'"],
    ['a password or key', 'API_TOKEN=', 'swordfishes', ''],
    ['a password or key', 'x-api-key: ', random(32), ''],
  ])('%s after %j', async (kind, before, secret, after) => {
    expect(await findSecret(before + secret + after)).toBe(kind);
    expect(await redact(before + secret + after)).toBe(`${before}[redacted]${after}`);
  });
});

test.each([
  'fix the password reset flow',
  'token: must be refreshed',
  'Password: required, at least 12 characters',
  'secret: rotate-every-90-days',
  'Authorization: Bearer <token> must be sent; authorization: required',
  'use bearer authentication-and-authorization',
  'set API_KEY=$API_KEY, PASSWORD=${PASSWORD} and TOKEN=your-token-here',
  'const token = lexer.next(); password = form.password2; secret = base64Decode(a)',
  'connect to postgres://user:password@localhost/db or http://localhost:3000/@me',
  "login(password=password), f(password=new_password), { password: 'required' }",
  'mysql -u root -p shop; mysql -P3306 --port 1; mkdir -p a; ssh -p 22 h; docker run -u 1000:1000 -p 80:80 x',
  'curl -u $USER:$PASS https://h; PWD=/home/a; const cookie = parse(a); Cookie: name=<value>',
  'a(); password = read(); pwd = os.getcwd()',
  'SyntaxError: Unexpected token: Identifier',
  'tests/test_auth.py::test_password_reset PASSED',
  'tests/test_auth.py::TestToken::test_expires_after_3600s PASSED',
  'test token::tests::parses_utf8 ... ok',
  '--- PASS: TestToken (0.00s)',
  'max_token=4096 access_token: undefined',
  'commit 3f786850e387550fdab836ed7e6dc881de23001b in task-3f786850e387550fdab836ed7e6dc881de23001b',
  `the parser rejects ${pem('BEGIN')} with no body`,
])('ordinary text passes untouched: %s', async (text) => {
  expect(await findSecret(text)).toBeUndefined();
  expect(await redact(text)).toBe(text);
});

test('the values of secret variables are masked, also when encoded, and those of others are not', async () => {
  const value = `${random(10)}/+"`;
  const env = {
    MY_TOKEN: value,
    APP_SECRET: 'swordfish',
    DATABASE_URL: `mysql://a:${weak}%21x@h/d`,
    PWD: '/home/A/b',
    PGPASSWORD: 'postgres',
    TOKEN_FILE: 'Token.txt',
    GIT_AUTHOR_NAME: 'Some One',
    EMPTY_KEY: undefined,
  };
  const harmless = '/home/A/b postgres Token.txt Some One';
  const forms = [
    value,
    encodeURIComponent(value),
    JSON.stringify(value).slice(1, -1),
    btoa(value),
    `${weak}!x`,
    'swordfish',
  ];
  expect(await secretsOf(env).mask(`${forms.join(' ')} ${harmless}`)).toBe(
    `${'[redacted] '.repeat(forms.length)}${harmless}`,
  );
});

test('a value is masked by its shape under any name, inside base64, and when it was cut short', async () => {
  const secrets = secretsOf({ ODD: random(30), SESSION_ID: random(32).toLowerCase(), SHORT_KEY: 'k3y-k3y' });
  expect(await secrets.mask(`${random(14)}... …${random(30).slice(-9)}`)).toBe('[redacted]... …[redacted]');
  for (const user of ['a', 'ab', 'abc'])
    expect(await secrets.mask(btoa(`${user}:${random(30)}`))).toMatch(/^.{0,8}\[redacted].{0,4}$/);
  const harmless = `${random(32).toLowerCase()} k3y-k3y`;
  expect(await secrets.mask(harmless)).toBe(harmless);
});

test('an .env file is read as dotenv and a shell would read it', async () => {
  const file =
    'use nix\nexport A_KEY="first value" # why\r\nB_KEY=second#value\nB_KEY=third-value\nMODE=harmless-value\n';
  const masked = await secretsOf({}, { '.envrc': file }).mask('first value,second#value,third-value,harmless-value');
  expect(masked).toBe('[redacted],[redacted],[redacted],harmless-value');
});

test.each([
  'a',
  ' ',
  '://a:',
  'eyJ',
  'token=',
  'token=a.',
  'sk-',
  `${pem('BEGIN')}\n`,
  'authorization: ',
  'mysql ',
  'curl ',
  'cookie: a=b; ',
  '[1;',
])('two megabytes of %j come back', async (piece) => {
  expect(await redact(piece.repeat(2_000_000 / piece.length))).toEqual(expect.any(String));
});
