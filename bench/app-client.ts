import { once } from 'node:events';
import { parse, stringify } from 'devalue';
import { WebSocket } from 'ws';
import type { Api, Notices } from '../src/shared/api/calls.ts';
import { SOCKET_PATH } from '../src/shared/bridge.ts';
import { connectionLost, openRpc, type Remote } from '../src/shared/rpc.ts';
import { serve, type Served } from '../test/support/serve.ts';

export interface ServedApp extends Served {
  app: Remote<Api>;
}

/** Runs the built `cordwood serve --ui`, and connects to it as the app's page does. */
export async function serveApp(data: string, args: string[]): Promise<ServedApp> {
  const served = await serve({ data, args: [...args, '--ui'] });
  const socket = new WebSocket(`${served.ui?.replace('http', 'ws')}${SOCKET_PATH}`);
  await once(socket, 'open');
  const app = openRpc<Api>(
    {
      send: (message) => socket.send(stringify(message)),
      onMessage: (listener) => socket.on('message', (text: Buffer) => listener(parse(text.toString()))),
    },
    { changed: () => {} } satisfies Notices,
  );
  // A killed server resets the connection, and the close that follows fails any pending call.
  socket.on('error', () => {}).once('close', () => app.$close(connectionLost('Cordwood has stopped.')));
  return { ...served, app };
}
