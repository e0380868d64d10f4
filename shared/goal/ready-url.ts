import { badInput } from '../errors.ts';
import { clip, oneLine } from '../text.ts';

const PORT = /\$PORT\b|\$\{PORT\}/g;
const THIS_MACHINE = /^(localhost|.+\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

/** The address at which a check's server answers once it is ready. `port` stands for `$PORT` in it. */
export function readyUrl(written: string, port: string | undefined): URL {
  const problem = (what: string) => badInput(`--ready ${clip(oneLine(written), 120)} ${what}`);
  if (!port && written.search(PORT) >= 0) throw problem('names $PORT, which is not set. Export it, or write a number.');
  const text = written.replace(PORT, () => port ?? '');
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) throw problem('is not a URL. Write one such as http://localhost:3000.');
  if (!THIS_MACHINE.test(url.hostname)) {
    throw problem('is not on this machine, where the server is started. Use localhost or 127.0.0.1.');
  }
  return url;
}
