/** `npm start`: from a fresh clone to the open app. `npm start -- --browser` leaves Electron out. */
import { buildIfStale } from './support/bundles.mjs';
import { ensureDependencies } from './support/dependencies.mjs';
import { runWindow } from './support/window.mjs';

ensureDependencies();
buildIfStale();

if (!process.argv.includes('--browser')) {
  const obstacle = await runWindow();
  if (!obstacle) process.exit(0);
  console.error(`${obstacle}, so Cordwood will serve its UI to your browser.`);
}
await import(new URL('../out/main/browser.js', import.meta.url).href);
