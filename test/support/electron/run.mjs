/** Stands in for Electron's executable: runs the package's `main`, and only then becomes ready. */
import { readFileSync } from 'node:fs';
import { register } from 'node:module';
import { becomeReady } from './module.mjs';

register('./hooks.mjs', import.meta.url);

const manifest = new URL('../../../package.json', import.meta.url);
await import(new URL(JSON.parse(readFileSync(manifest, 'utf8')).main, manifest).href);
becomeReady();
