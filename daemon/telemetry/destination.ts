import type { Env } from '../../shared/project/paths.ts';

export interface Destination {
  url: string;
  protocol: 'http/protobuf' | 'http/json';
}

/** Where the standard variables ask for traces to go, if anywhere. Throws where they ask for what cannot be done. */
export function destinationOf(env: Env): Destination | undefined {
  const read = (name: string) => env[`OTEL_${name}`]?.trim() || undefined;
  const [base, exact] = [read('EXPORTER_OTLP_ENDPOINT'), read('EXPORTER_OTLP_TRACES_ENDPOINT')];
  const exporters = read('TRACES_EXPORTER') ?? ((base ?? exact) ? 'otlp' : 'none');
  if (read('SDK_DISABLED')?.toLowerCase() === 'true' || !/\botlp\b/i.test(exporters)) return undefined;
  const protocol = (
    read('EXPORTER_OTLP_TRACES_PROTOCOL') ??
    read('EXPORTER_OTLP_PROTOCOL') ??
    'http/protobuf'
  ).toLowerCase();
  if (protocol !== 'http/protobuf' && protocol !== 'http/json') {
    throw new Error('goald sends OTLP over HTTP. Set OTEL_EXPORTER_OTLP_PROTOCOL to http/protobuf or http/json.');
  }
  const url = exact ?? `${(base ?? 'http://localhost:4318').replace(/\/$/, '')}/v1/traces`;
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new Error('The OTLP endpoint is not a URL. Write it as http://HOST:4318.');
  }
  return { url, protocol };
}
