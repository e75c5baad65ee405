/** The app without Electron: the same cluster and settings, with the UI served to a browser. */
import { openApp } from './admin/app.ts';
import { stopOnSignal } from './system/shutdown.ts';
import { serveWeb } from './web/server.ts';

const app = openApp();
const web = await serveWeb(app, { port: 0 });
void stopOnSignal(async () => {
  await web.close();
  await app.close();
});
console.log(`Cordwood is at ${web.url}`);
