/**
 * Secrets that can be told by their look. Where a pattern has groups, the first is context to keep and the second
 * is the secret. Each starts at a fixed word and can fail only within a bounded distance, so matching is linear.
 */
export interface Shape {
  kind: string;
  pattern: RegExp;
  /** For shapes that ordinary text can have too. */
  isReal?: (value: string, context: string) => boolean;
}

const PLACEHOLDER =
  /^[$%<{[(*]|^(x+|\.+|true|false|null|none|nil|undefined|password|passwd|pass|secret|token|string|redacted)$|^example|changeme|placeholder|your[-_]|xxxx|\*\*\*|\.\.\.|…/i;
const CODE = /^[a-z_$][\w$]*(\.[a-z_$][\w$]*)+$|^[\w$.]+[([<]|^(\.{0,2}|~)\/[a-z.]|^https?:|^[\d.]+m?s$|\.\w{1,4}:\d+/i;
const IDENTIFIER = /^([a-z]+([A-Z][a-z]+)*|([A-Z][a-z]+)+|[A-Z]+)(\d{0,2}$|([-_]([A-Za-z]+\d{0,3}|\d{1,4}))+$)/;

const isFilledIn = (value: string) => !PLACEHOLDER.test(value);
const isRandom = (value: string) => isFilledIn(value) && /\d/.test(value) && /[a-z]/i.test(value);

/** `password: required` and `token = next()` are prose and code; `password=hunter2` is neither. */
function isAssignedValue(value: string, context: string): boolean {
  const isQuoted = /["']$/.test(context);
  if (!isFilledIn(value) || (!isQuoted && CODE.test(value)) || /^[A-Z]+(_[A-Z]+)+$/.test(value)) return false;
  const isVariable = /^[A-Z_]+=/.test(context);
  if (!/pass|pwd/i.test(context)) {
    const isOpaque =
      /^[a-z]{20,}$/.test(value) || (!IDENTIFIER.test(value) && (isRandom(value) || /^[A-Za-z]{20,}$/.test(value)));
    return value.length >= 8 && (isVariable || isOpaque);
  }
  const namesAnother = /^[a-z]+(_pass|Pass|_pw)[a-z]*$/.test(value);
  const isSetting = /^[^\s:]+=["']?$/.test(context) || (isQuoted && value.length >= 12);
  return isVariable || /\d|\w[!@#$%^&*]+\w/.test(value) || (isSetting && !namesAnother);
}

const token = (kind: string, body: RegExp): Shape => ({
  kind,
  // A colour code or an escaped newline may stand directly before it.
  pattern: new RegExp(String.raw`(?<=^|[^\w-]|\[[\d;]{0,20}m|\\n)(?:${body.source})`, 'g'),
});

/** The value of a program's option, which may come after other arguments and continued lines. */
function option({ source: program }: RegExp, { source: flag }: RegExp): Shape {
  const others = String.raw`(?:(?!(?:${program}) )[^\s|;&]{1,500}(?: \\\n)? {1,12}){0,40}?`;
  const value = /(?<=["'])[^\n"'\\]{1,2000}|[^\s"'`\\-][^\s"'`\\]{0,2000}/.source;
  return {
    kind: 'a password on a command line',
    pattern: new RegExp(String.raw`(\b(?:${program}) {1,12}${others}${flag}\\?["']?)(${value})`, 'g'),
    isReal: isFilledIn,
  };
}

export const SHAPES: Shape[] = [
  {
    kind: 'a private key',
    // Output may be cut off before the end line, so the body is matched by its look.
    pattern:
      /-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:(?:[\s"',+>|-]|\\[rn]){1,80}(?:[A-Za-z\d+/=]{16,}|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,100})){1,400}(?:(?:[\s"',+>|-]|\\[rn]){0,80}[A-Za-z\d+/=\s]{0,24}(?:\\[rn]|[\s"',+>|-]){0,80}-----END [A-Z ]{0,40}-----)?/g,
  },
  token('an AWS access key', /(?:AKIA|ASIA)[A-Z\d]{16}\b/),
  token('a GitHub token', /gh[pousr]_[A-Za-z\d]{30,}|github_pat_\w{40,}/),
  token('a GitLab token', /gl(?:pat|rt|dt|ptt)-[\w.-]{20,}/),
  token('an Anthropic API key', /sk-ant-[\w-]{20,}/),
  token('an OpenAI API key', /sk-(?:(?:proj|svcacct|admin|or-v1)-[\w-]{20,}|[A-Za-z\d]{32,})/),
  token('a Slack token', /(?:xox[abeoprs]|xapp)-\d[\w-]{10,}/),
  token(
    'a webhook address',
    /hooks\.slack\.com\/services\/[\w/]{20,}|discord(?:app)?\.com\/api\/webhooks\/\d{1,30}\/[\w-]{20,}/,
  ),
  { kind: "a Telegram bot's token", pattern: /(:)(?<=\d{6}:)(AA[\w-]{32,40})/g },
  token('a Stripe key', /[sr]k_(?:live|test)_[A-Za-z\d]{16,}|whsec_[A-Za-z\d]{24,}/),
  token('a Google credential', /AIza[\w-]{35}|ya29\.[\w.-]{30,}|GOCSPX-[\w-]{20,}/),
  token('a package registry token', /npm_[A-Za-z\d]{36,}|pypi-AgE[\w-]{40,}|dckr_pat_[\w-]{20,}/),
  token('a SendGrid key', /SG\.[\w-]{16,40}\.[\w-]{30,}/),
  token(
    'an access token',
    /(?:hf|gsk|lin_api|shp(?:at|ca|pa|ss)|do[por]_v1)_[A-Za-z\d]{30,}|hv[sb]\.[\w-]{40,}|xai-[A-Za-z\d]{40,}|AGE-SECRET-KEY-1\w{50,}/,
  ),
  token('a JSON web token', /eyJ[\w-]{8,2000}\.eyJ[\w-]{8,8000}\.[\w-]{10,}/),
  {
    kind: 'a password in a URL',
    pattern: /(:\/\/[^\s:/@"'<>]{0,100}:)([^\s/"'<>]{1,200})(?=@[\w[])/g,
    isReal: isFilledIn,
  },
  {
    kind: 'an authorization header',
    pattern:
      /(authorization\\?["']?[ \t]{0,8}(?:[:=,]|=>)[ \t]{0,8}\\?["']?(?:(?:basic|bearer|token|bot|apikey) {1,8})?|\bbearer (?=\S{20}))([\w.~+/=-]{8,})/gi,
    isReal: (value) => isFilledIn(value) && !IDENTIFIER.test(value) && !/^[a-z]+(\.[a-z]+)*\.?$/i.test(value),
  },
  option(/(?:mysql|mariadb)[\w-]{0,12}/, /-p/),
  option(/sshpass|(?:docker|podman|az) login|mongo(?:sh|dump|restore)?/, /-p ?/),
  option(/redis-cli/, /-a /),
  option(/sqlcmd/, /-P ?/),
  option(/curl/, /(?:-[a-zA-Z]{0,5}[uU] ?|--(?:proxy-)?user[ =])\\?["']?[^\s:"']{0,100}:/),
  { ...option(/curl/, /(?:-b|--cookie)[ =](?=\S{1,100}=)/), kind: 'a cookie' },
  {
    kind: 'a password in a connection string',
    pattern:
      /((?:; ?|["'])(?:pwd|password|(?:account|sharedaccess)key) ?=|\bpwd=(?=[^\s;]{1,200};))(\{[^}\n]{1,200}\}|"[^"\n]{1,200}"|[^\s;"'`\\]{1,200})/gi,
    isReal: (value, context) =>
      !/^ |\/.*\/|^[/=]/.test(value) && !/ =$/.test(context) && isFilledIn(value.replace(/^\{/, '')),
  },
  {
    kind: 'a cookie',
    pattern:
      /(\b(?:set-)?cookie\\?["']?[ \t]{0,8}(?::|=>|,)[ \t[]{0,8}\\?["']?)([\w.%-]{1,100}=(?:"[^"\n]{0,4000}"|[^\s;"'\\]{1,4000})(?:; ?[\w.%-]{1,100}=(?:"[^"\n]{0,4000}"|[^\s;"'\\]{0,4000})){0,100})/gi,
    isReal: (value) => isFilledIn(value.slice(value.indexOf('=') + 1)),
  },
  {
    kind: 'a password or key',
    pattern:
      /((?:pass(?:word|wd|phrase)|_(?:pass|pwd|auth)|secret(?:[_-]?key(?:_base)?)?|token|(?:api|access|private|account|signing|encryption)[_-]?key)(?:\\?["']?[ \t]{0,8}(?::=|=>|=|:(?!:))[ \t]{0,8}|(?<=--[\w-]{5,30}) )\\?["']?)((?<=["'])[^\s"'\\\p{Cc}]{6,}|[^\s"'`,;&)\\\p{Cc}]{6,})/giu,
    isReal: isAssignedValue,
  },
];

const STAND_IN =
  /(^|[^a-z])(my)?(test|testing|dev|local|dummy|fake|mock|sample|demo|example|postgres|mysql|mongo|redis|root|admin|guest|user|secret|pass|password)+([^a-z]|$)/i;
const LOCAL_HOST = /^@(127\.[\d.]+|0\.0\.0\.0|\[::1\]|[\w-]+|[\w.-]+\.(localhost|test))(?![\w.-])/;

/** Whether a guessed password is of the kind that people make up for tests. `rest` is the text after it. */
export function isStandIn(value: string, context: string, rest: string): boolean {
  const isInUrl = context.startsWith('://');
  return STAND_IN.test(value) || context.endsWith(`${value}:`) || (isInUrl && LOCAL_HOST.test(rest));
}
