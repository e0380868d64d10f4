declare const __PROGRAMS__: string;

/** One of this package's bundled programs. The build writes in where they are. */
export const programFile = (name: string): string => `${__PROGRAMS__}/${name}.cjs`;

/** Inside a host that runs on Bun, this process's own program is the host. */
export const nodeProgram = (): string => (process.versions.bun ? 'node' : process.execPath);
