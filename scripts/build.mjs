/** `npm run build`: main, its workers, the `cordwood` command, the preload and the renderer, into out/. */
import { build } from './support/bundles.mjs';
import { ensureDependencies } from './support/dependencies.mjs';

ensureDependencies();
build();
