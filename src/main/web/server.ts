import { once } from 'node:events';
import { createServer, type RequestListener, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import sirv from 'sirv';
import { WebSocketServer } from 'ws';
import { SOCKET_PATH } from '../../shared/bridge.ts';
import { CordwoodError, messageOf } from '../../shared/errors.ts';
import type { App } from '../admin/app.ts';
import { leadsWithin } from '../inspect/real-path.ts';
import { checkAccess, createToken } from './access.ts';
import { connectSocket, MAX_MESSAGE_BYTES } from './connection.ts';
import { PAGE_HEADERS } from './page-headers.ts';

const HOST = '127.0.0.1';
const MAX_CONNECTIONS = 256;
/** The build names its files so, and such a path means the same before and after decoding. */
const PLAIN_PATH = /^[\w./-]{1,255}$/;

export interface WebOptions {
  /** 0 picks a free one. */
  port: number;
  /** By default the built renderer, which lies beside the built main. */
  rendererFolder?: string;
}

export interface WebServer {
  /** Holds the token: whoever has this address controls the cluster. */
  url: string;
  close(): Promise<void>;
}

/** Serves the UI to browsers on this machine: the renderer's files, and a WebSocket per page. */
export async function serveWeb(
  app: Pick<App, 'connect'>,
  { port, rendererFolder = join(import.meta.dirname, '../renderer') }: WebOptions,
): Promise<WebServer> {
  const token = createToken();
  const server = createServer(serveFiles(rendererFolder, token));
  server.maxConnections = MAX_CONNECTIONS;
  const sockets = new WebSocketServer({
    noServer: true,
    maxPayload: MAX_MESSAGE_BYTES,
    verifyClient({ req: request }, decide) {
      const access = checkAccess(request, token);
      if (access.granted) decide(access.path === `/${SOCKET_PATH}`, 404);
      else decide(false, 403, access.reason);
    },
  });
  server.on('upgrade', (request, stream, head) => {
    sockets.handleUpgrade(request, stream, head, (socket) => connectSocket(app, socket));
  });

  return {
    url: `http://${HOST}:${await listen(server, port)}/${token}/`,
    async close() {
      const closed = [server, sockets].map((each) => new Promise((resolve) => each.close(resolve)));
      for (const socket of sockets.clients) socket.terminate();
      server.closeAllConnections();
      await Promise.all(closed);
    },
  };
}

function serveFiles(folder: string, token: string): RequestListener {
  // `dev` looks files up per request. Otherwise sirv lists them once, and a rebuild would crash it.
  const sendFile = sirv(folder, { dev: true, extensions: [] });
  return (request, response) => {
    for (const [name, value] of Object.entries(PAGE_HEADERS)) response.setHeader(name, value);
    const access = checkAccess(request, token);
    if (!access.granted) return sendText(response, 403, access.reason);
    const path = access.path === '/' ? '/index.html' : access.path;
    const notFound = (): void => sendText(response, 404, 'Not found.');
    // sirv keeps `..` inside the folder, but follows links.
    if (!PLAIN_PATH.test(path) || !leadsWithin(folder, join(folder, path))) return notFound();
    request.url = path;
    // The page needs no ranges, and sirv throws on one that runs backwards.
    delete request.headers.range;
    sendFile(request, response, notFound);
  };
}

function sendText(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { 'Content-Type': 'text/plain; charset=utf-8' }).end(`${text}\n`);
}

async function listen(server: Server, port: number): Promise<number> {
  try {
    await once(server.listen(port, HOST), 'listening');
  } catch (error) {
    const wayOut = 'Choose another with --ui PORT, or a free one with --ui 0.';
    throw (error as NodeJS.ErrnoException).code === 'EADDRINUSE'
      ? new CordwoodError('port-in-use', `Port ${port}, meant for the UI, is in use. ${wayOut}`)
      : new CordwoodError('invalid', `The UI cannot use port ${port} (${messageOf(error)}). ${wayOut}`);
  }
  return (server.address() as AddressInfo).port;
}
