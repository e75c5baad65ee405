import { parse, stringify } from 'devalue';
import { type Bridge, BRIDGE_NAME, SOCKET_PATH } from '../../shared/bridge.ts';
import type { Pipe } from '../../shared/rpc.ts';

declare global {
  interface Window {
    [BRIDGE_NAME]?: Bridge;
  }
}

/** Opens the page's one pipe to main. Only a browser's can close: Electron's window ends with main. */
export function openPipe(onClose: () => void): Pipe {
  return window[BRIDGE_NAME]?.open() ?? openSocket(onClose);
}

function openSocket(onClose: () => void): Pipe {
  const url = new URL(SOCKET_PATH, location.href);
  url.protocol = 'ws:';
  const socket = new WebSocket(url);
  const unsent: string[] = [];

  socket.addEventListener('open', () => {
    for (const text of unsent.splice(0)) socket.send(text);
  });
  socket.addEventListener('close', () => onClose());

  return {
    send(message) {
      // JSON cannot carry bigint or Uint8Array.
      const text = stringify(message);
      if (socket.readyState === WebSocket.CONNECTING) unsent.push(text);
      else if (socket.readyState === WebSocket.OPEN) socket.send(text);
    },
    onMessage(listener) {
      socket.addEventListener('message', (event: MessageEvent<string>) => listener(parse(event.data)));
    },
  };
}
