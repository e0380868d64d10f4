import { shortLine } from '../findings.ts';
import { anyOf } from './any-of.ts';
import { failureLines } from './failure-lines.ts';
import { roleOf } from './line-roles.ts';

const SIGNS = anyOf(
  [
    // The network
    /\b(?:ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ENETUNREACH|EHOSTUNREACH|ETIMEDOUT|UnknownHostException)\b/,
    /could(?: not|n't) resolve (?:host|proxy)|temporary failure in name resolution|name or service not known/,
    /network is unreachable|no route to host|connection refused|no such host|dial tcp .*i\/o timeout/,
    /nodename nor servname|could not transfer artifact|certificate verify failed|unable to get local issuer/,
    /cannot connect to the docker daemon/,
    // Permissions and space
    /\b(?:EACCES|EPERM|EROFS|ENOSPC)\b|permission denied|operation not permitted/,
    /read-only file system|no space left on device/,
    // A missing program
    /command not found|^\S*sh: (?:(?:line )?\d+: )?\S+: (?:not found|no such file or directory)$/,
    /^\S*(?:env|make(?:\[\d+\])?): \S+: no such file or directory$|\bspawn(?:Sync)? \S+ ENOENT/,
    /executable file not found|bad interpreter|^\S*python[\d.]*: No module named|^error: no such command/,
    /could not determine executable to run|linker `\S+` not found|JAVA_HOME (?:is not|environment variable is not)/,
  ],
  'i',
);
/** A test's name, source or assertion may mention such an error without having met it. */
const QUOTED = /\b(?:assert\w*|expect\w*|want(?:ed)?|should|raises?|throw)\b|^>? ?\d+ ?\||^(?:# Subtest|[-+>] )/i;

/** The line showing that a check failed for want of the network, a permission or a program, if there is one. */
export function environmentFailure(output: string): string | undefined {
  const line = failureLines(output).find(
    (text) => SIGNS.test(text) && !QUOTED.test(text) && !['aside', 'heading'].includes(roleOf(text)),
  );
  return line && shortLine(line);
}
