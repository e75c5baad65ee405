import { once } from 'node:events';
import { parse, stringify } from 'devalue';
import { WebSocket } from 'ws';
import type { Notices, SourceApi } from '../../src/shared/api/calls.ts';
import { SOCKET_PATH } from '../../src/shared/bridge.ts';
import { connectionLost, openRpc, type Remote } from '../../src/shared/rpc.ts';

/** Connects to a served app as its page does. */
export async function connectToApp(ui: string): Promise<Remote<SourceApi>> {
  const socket = new WebSocket(new URL(SOCKET_PATH, ui.replace('http', 'ws')));
  await once(socket, 'open');
  const app = openRpc<SourceApi>(
    {
      send: (message) => socket.send(stringify(message)),
      onMessage: (listener) => socket.on('message', (text: Buffer) => listener(parse(text.toString()))),
    },
    { changed: () => {} } satisfies Notices,
  );
  // A killed server resets the connection, and the close that follows fails any pending call.
  socket.on('error', () => {}).once('close', () => app.$close(connectionLost('Cordwood has stopped.')));
  return app;
}
