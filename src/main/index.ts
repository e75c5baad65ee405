/** Electron's entry. Nothing here may await Electron's `ready`, which itself waits for this module. */
import { runDesktop } from './desktop/lifecycle.ts';

runDesktop();
