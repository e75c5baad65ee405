import { spawn } from 'node:child_process';
import { supervise } from './child.mjs';
import { findRuntime, prepareRuntime, runtimeEnv } from './electron-runtime.mjs';
import { fail, ROOT } from './project.mjs';

/** Printed by src/main/desktop/lifecycle.ts. */
export const WINDOW_OPENED = 'Cordwood is open in its own window.';

/** Runs the built app in Electron until it quits. Gives the reason if no window could be opened. */
export async function runWindow() {
  const obstacle = prepareRuntime();
  if (obstacle) return obstacle;

  const electron = spawn(findRuntime(), [ROOT], { env: runtimeEnv(), stdio: ['ignore', 'pipe', 'inherit'] });
  let hasOpened = false;
  electron.stdout.on('data', (chunk) => {
    hasOpened ||= chunk.includes(WINDOW_OPENED);
    process.stdout.write(chunk);
  });

  const { failure, wasAskedToStop } = await supervise(electron);
  if (!failure || wasAskedToStop) return undefined;
  if (hasOpened) {
    fail(`Cordwood stopped unexpectedly (${failure}). \`npm start -- --browser\` runs it without Electron.`);
  }
  return `Electron could not start (${failure})`;
}
