import { once } from 'node:events';
import fs from 'node:fs';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { errorCodeOf } from '../system/disk.ts';

/** Node silently truncates a longer socket path. */
const MAX_PATH_BYTES = 100;
const SOCKET_NAME = 'cordwood.sock';
const isWindows = process.platform === 'win32';

/** The socket or pipe that shows a lock's holder to be alive, in a folder that only its owner can enter. */
export class LockSocket {
  readonly path: string;
  private server: Server | null = null;
  private readonly clients = new Set<Socket>();

  constructor(
    token: string,
    private readonly onClient: (client: Socket) => void,
  ) {
    const pathUnder = (parent: string): string => join(parent, `cordwood-${token}`, SOCKET_NAME);
    const fits = Buffer.byteLength(pathUnder(tmpdir())) <= MAX_PATH_BYTES;
    this.path = isWindows ? `\\\\.\\pipe\\cordwood-${token}` : pathUnder(fits ? tmpdir() : '/tmp');
  }

  /** Systems clear old files out of their temporary folder, sockets included. */
  get isMissing(): boolean {
    return !isWindows && !fs.existsSync(this.path);
  }

  async listen(): Promise<void> {
    this.server?.close();
    if (!isWindows) {
      removeSocket(this.path);
      // This fails if someone else has put a folder there.
      fs.mkdirSync(dirname(this.path), { mode: 0o700 });
    }
    this.server = createServer((client) => {
      this.clients.add(client.on('error', () => {}).on('close', () => this.clients.delete(client)));
      this.onClient(client);
    });
    await once(this.server.listen(this.path), 'listening');
  }

  async close(): Promise<void> {
    for (const client of this.clients) client.destroy();
    if (this.server?.listening) await once(this.server.close(), 'close');
    removeSocket(this.path);
  }
}

export async function probeSocket(path: string): Promise<'alive' | 'dead' | 'missing'> {
  // A claim is a file in the data folder, and must not be able to point us at another program.
  if (!basename(path).startsWith('cordwood')) return 'dead';
  const probe = connect(path);
  try {
    await once(probe, 'connect');
    return 'alive';
  } catch (error) {
    if (errorCodeOf(error) === 'ENOENT') return isWindows ? 'dead' : 'missing';
    // Anything else, such as a full backlog, may hide a live holder.
    return errorCodeOf(error) === 'ECONNREFUSED' ? 'dead' : 'alive';
  } finally {
    probe.destroy();
  }
}

export function removeSocket(path: string): void {
  if (basename(path) !== SOCKET_NAME) return;
  fs.rmSync(path, { force: true });
  removeIfEmpty(dirname(path));
}

export function removeIfEmpty(directory: string): void {
  try {
    fs.rmdirSync(directory);
  } catch {
    // It is gone, or someone has put something in it.
  }
}
