import { parse, stringify } from 'devalue';
import type { WebSocket } from 'ws';
import { MAX_PRODUCE_BYTES } from '../../shared/limits.ts';
import type { App } from '../admin/app.ts';

/** Room for the largest record in base64, which adds a third, and for the call around it. */
export const MAX_MESSAGE_BYTES = 2 * MAX_PRODUCE_BYTES;
/** A page that leaves this much unread has stopped reading. */
export const MAX_UNREAD_BYTES = 64 * 1024 * 1024;

const CLOSE_INVALID_DATA = 1007;

/** Serves the app over one WebSocket until it closes. Whatever goes wrong closes only that socket. */
export function connectSocket(app: Pick<App, 'connect'>, socket: WebSocket): void {
  const connection = app.connect({
    send(message) {
      if (socket.readyState !== socket.OPEN) return;
      if (socket.bufferedAmount > MAX_UNREAD_BYTES) socket.terminate();
      else socket.send(stringify(message));
    },
    onMessage(listener) {
      socket.on('message', (data: Buffer) => {
        if (socket.readyState !== socket.OPEN) return;
        try {
          listener(parse(data.toString()));
        } catch {
          socket.close(CLOSE_INVALID_DATA, 'Unreadable message');
        }
      });
    },
  });
  // ws closes the socket itself after a bad or oversized frame, but throws unless someone listens.
  socket.on('error', () => {});
  socket.once('close', () => connection.close());
}
