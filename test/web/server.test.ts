import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { get, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { parse, stringify } from 'devalue';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { type ClientOptions, WebSocket } from 'ws';
import { MAX_MESSAGE_BYTES, MAX_UNREAD_BYTES } from '../../src/main/web/connection.ts';
import { serveWeb, type WebServer } from '../../src/main/web/server.ts';
import { MAX_PRODUCE_BYTES } from '../../src/shared/limits.ts';
import type { Pipe } from '../../src/shared/rpc.ts';

let folder: string;
let web: WebServer;
let address: URL;
let openPipes: Set<Pipe>;

/** Sends every message back. */
const echo = {
  connect(pipe: Pipe) {
    const pipes = openPipes.add(pipe);
    pipe.onMessage((message) => pipe.send(message));
    return { close: () => void pipes.delete(pipe) };
  },
};

beforeEach(async () => {
  folder = mkdtempSync(join(tmpdir(), 'cordwood-web-'));
  mkdirSync(join(folder, 'renderer/assets'), { recursive: true });
  writeFileSync(join(folder, 'renderer/index.html'), 'the page');
  writeFileSync(join(folder, 'renderer/assets/app.js'), 'the script');
  writeFileSync(join(folder, 'renderer-private.txt'), 'private');
  openPipes = new Set();
  web = await serveWeb(echo, { port: 0, rendererFolder: join(folder, 'renderer') });
  address = new URL(web.url);
});

afterEach(async () => {
  await web.close();
  rmSync(folder, { recursive: true });
});

/** Unlike `fetch`, this sends the path and the Host header as given. */
async function request(path: string, headers: OutgoingHttpHeaders = {}) {
  const sent = get({ host: address.hostname, port: address.port, path, headers, agent: false });
  const [response] = (await once(sent, 'response')) as [IncomingMessage];
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

async function openSocket(path = `${address.pathname}socket`, options: ClientOptions = {}) {
  const socket = new WebSocket(`ws://${address.host}${path}`, { origin: address.origin, ...options });
  await once(socket, 'open');
  return socket;
}

async function roundTrip(socket: WebSocket, message: unknown): Promise<unknown> {
  socket.send(stringify(message));
  const [reply] = (await once(socket, 'message')) as [Buffer];
  return parse(reply.toString());
}

describe('listening', () => {
  test('the address is on loopback, with a token of its own', async () => {
    const other = await serveWeb(echo, { port: 0 });
    await other.close();

    expect(web.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/);
    expect(new URL(other.url).pathname).not.toBe(address.pathname);
  });

  test('a port in use is named, with the way out', async () => {
    await expect(serveWeb(echo, { port: Number(address.port) })).rejects.toMatchObject({
      kind: 'port-in-use',
      message: expect.stringMatching(new RegExp(`Port ${address.port}.*--ui 0`)),
    });
  });

  test('a number that is no port is refused', async () => {
    await expect(serveWeb(echo, { port: 70_000 })).rejects.toMatchObject({ kind: 'invalid' });
  });

  test('closing ends every connection and frees the port', async () => {
    const closed = once(await openSocket(), 'close');

    await web.close();

    expect(openPipes.size).toBe(0);
    await closed;
    web = await serveWeb(echo, { port: Number(address.port) });
  });
});

describe('files', () => {
  test('the page and its assets are served below the token, under a CSP', async () => {
    const page = await request(`${address.pathname}?any=query`);
    const script = await request(`${address.pathname}assets/app.js`);

    expect(page).toMatchObject({ status: 200, body: 'the page' });
    expect(page.headers['content-security-policy']).toContain("default-src 'self'");
    expect(page.headers['referrer-policy']).toBe('no-referrer');
    expect(script).toMatchObject({ body: 'the script', headers: { 'content-type': 'text/javascript' } });
  });

  test('a missing, wrong or partial token is refused', async () => {
    const token = address.pathname.slice(1, -1);
    const paths = ['/', '/assets/app.js', `/${'0'.repeat(32)}/`, `/${token.slice(0, -1)}/`, `/${token}0/`];

    for (const path of paths) {
      const response = await request(path);
      expect(response, path).toMatchObject({ status: 403, body: expect.stringContaining('whole address') });
      expect(response.body).not.toContain(token);
    }
  });

  test.each(['example.test', '127.0.0.1.example.test', 'localhost.example.test:80'])(
    'the host %s is refused',
    async (host) => expect((await request(address.pathname, { host })).status).toBe(403),
  );

  test.each(['../', '..%2F', '%2e%2e/', '..%5C', '..\\', 'assets/../../', '%00', '%zz'])(
    'the path %s leads nowhere outside the folder',
    async (way) => expect((await request(`${address.pathname}${way}renderer-private.txt`)).status).toBe(404),
  );

  test('a page of another site gets no file', async () => {
    expect((await request(address.pathname, { origin: 'https://example.test' })).status).toBe(403);
  });

  test('a link leads nowhere outside the folder', async () => {
    symlinkSync(folder, join(folder, 'renderer/up'), 'junction');
    symlinkSync(join(folder, 'renderer-private.txt'), join(folder, 'renderer/link.html'));

    for (const way of ['up/renderer-private.txt', 'link.html', 'link']) {
      expect((await request(`${address.pathname}${way}`)).status, way).toBe(404);
    }
  });

  test('a range that runs backwards gets the whole file', async () => {
    expect(await request(address.pathname, { range: 'bytes=5-2' })).toMatchObject({ body: 'the page' });
  });

  test('a file that a rebuild has removed is not found', async () => {
    rmSync(join(folder, 'renderer/assets/app.js'));

    expect((await request(`${address.pathname}assets/app.js`)).status).toBe(404);
  });
});

describe('the socket', () => {
  test('bigints and bytes cross it unchanged', async () => {
    const message = { offset: 2n ** 63n - 1n, key: new Uint8Array([0, 255]), value: null };

    expect(await roundTrip(await openSocket(), message)).toEqual(message);
  });

  test('the largest record fits', async () => {
    const value = new Uint8Array(MAX_PRODUCE_BYTES).fill(0xfb);

    const reply = (await roundTrip(await openSocket(), { value })) as { value: Uint8Array };

    expect(Buffer.compare(reply.value, value)).toBe(0);
  });

  test('it works through a tunnel from another local port', async () => {
    const tunnel = { origin: 'http://localhost:8000', headers: { host: 'localhost:8000' } };

    expect((await request(address.pathname, tunnel.headers)).status).toBe(200);
    expect(await roundTrip(await openSocket(undefined, tunnel), 'hello')).toBe('hello');
  });

  test.each<[string, ClientOptions]>([
    ['another site', { origin: 'https://example.test' }],
    ['another local port', { origin: 'http://127.0.0.1:1' }],
    ['an opaque origin', { origin: 'null' }],
    ['a rebound name', { origin: 'http://example.test', headers: { host: 'example.test' } }],
  ])('a page of %s is refused', async (_name, options) => {
    await expect(openSocket(undefined, options)).rejects.toThrow('403');
    expect(openPipes.size).toBe(0);
  });

  test('it needs the token and its own path', async () => {
    await expect(openSocket('/socket')).rejects.toThrow('403');
    await expect(openSocket(`/${'0'.repeat(32)}/socket`)).rejects.toThrow('403');
    await expect(openSocket(`${address.pathname}other`)).rejects.toThrow('404');
    expect(openPipes.size).toBe(0);
  });

  test.each([
    ['text that is no message', () => '{ junk', 1007],
    ['stray bytes', () => Buffer.from([0xff, 0, 1]), 1007],
    ['an oversized message', () => Buffer.alloc(MAX_MESSAGE_BYTES + 1), 1009],
  ])('%s closes only its own socket', async (_name, junk, closeCode) => {
    const [sender, bystander] = [await openSocket(), await openSocket()];

    sender.send(junk());

    expect((await once(sender, 'close'))[0]).toBe(closeCode);
    await vi.waitUntil(() => openPipes.size === 1, 30_000);
    expect(await roundTrip(bystander, 'still here')).toBe('still here');
  });

  test('a page that stops reading is dropped', async () => {
    const socket = await openSocket();
    const [pipe] = openPipes;
    const megabyte = 'x'.repeat(2 ** 20);
    socket.pause();

    for (let sent = 0; sent < 2 * MAX_UNREAD_BYTES; sent += megabyte.length) pipe!.send(megabyte);

    await expect.poll(() => openPipes.size, { timeout: 30_000 }).toBe(0);
    socket.terminate();
  });
});
