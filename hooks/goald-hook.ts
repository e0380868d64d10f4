// `goald-hook HOST` runs hooks/HOST/hook.ts, which the build makes a bundle of its own. Any other argument ends here.
import { writeAll } from '../client/stdio.ts';

writeAll(2, "Usage: goald-hook claude|codex|gemini|copilot, with the host's payload on stdin.\n");
process.exit(1);
