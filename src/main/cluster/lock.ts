/**
 * Keeps a data folder to one process.
 *
 * The lock is a directory with one claim in it, which names a socket that its holder listens on. A
 * claim is alive while that socket answers, so neither a crash nor a reused process id can block a
 * start. A finished claim is renamed into place, which fails while another is there; and a dead one is
 * removed by its unique name, so a slow contender cannot remove its successor.
 */
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { CordwoodError } from '../../shared/errors.ts';
import { errorCodeOf } from '../system/disk.ts';
import { LOCK_NAME, parseObject } from './data-folder.ts';

/** Node silently truncates a longer socket path. */
const MAX_SOCKET_PATH_BYTES = 100;
const SOCKET_NAME = 'cordwood.sock';
const MAX_ATTEMPTS = 20;

export interface FolderLock {
  release(): Promise<void>;
}

/** `onClient` gets each connection to the lock's socket, and the secret that it must present. */
export async function lockFolder(
  folder: string,
  onClient: (client: Socket, secret: string) => void = (client) => client.destroy(),
): Promise<FolderLock> {
  fs.mkdirSync(folder, { recursive: true });
  const lock = join(folder, LOCK_NAME);
  const token = randomBytes(6).toString('hex');
  const draft = `${lock}.${token}`;
  const socket = makeSocketPath(token);
  const secret = randomBytes(16).toString('hex');
  const clients = new Set<Socket>();
  const server = createServer((client) => {
    clients.add(client.on('error', () => {}).on('close', () => clients.delete(client)));
    onClient(client, secret);
  });
  const closeSocket = async (): Promise<void> => {
    for (const client of clients) client.destroy();
    if (server.listening) await once(server.close(), 'close');
    removeSocket(socket);
  };

  try {
    await once(server.listen(socket), 'listening');
    fs.mkdirSync(draft);
    const claim = { socket, secret, processId: process.pid, folder: identify(folder) };
    fs.writeFileSync(join(draft, token), JSON.stringify(claim), { mode: 0o600 });
    await install(draft, lock, folder);
  } catch (error) {
    await closeSocket();
    fs.rmSync(draft, { recursive: true, force: true });
    throw error;
  }
  return {
    async release() {
      fs.rmSync(join(lock, token), { force: true });
      removeIfEmpty(lock);
      await closeSocket();
    },
  };
}

/** How to reach the folder's holder, if it has one. The holder may have died since. */
export function readClaim(folder: string): { socket: string; secret: string } | null {
  const lock = join(folder, LOCK_NAME);
  const [name] = unlessGone(() => fs.readdirSync(lock)) ?? [];
  const { socket, secret, folder: owner } = name === undefined ? {} : parseClaim(join(lock, name));
  return typeof socket === 'string' && typeof secret === 'string' && owner === identify(folder)
    ? { socket, secret }
    : null;
}

function parseClaim(path: string): Record<string, unknown> {
  return parseObject(unlessGone(() => fs.readFileSync(path, 'utf8')) ?? '');
}

async function install(draft: string, lock: string, folder: string): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      return fs.renameSync(draft, lock);
    } catch (error) {
      if (attempt === MAX_ATTEMPTS) throw error;
    }
    for (const name of unlessGone(() => fs.readdirSync(lock)) ?? []) await evict(join(lock, name), folder);
    // Windows cannot rename onto an empty directory.
    removeIfEmpty(lock);
  }
}

/** Removes a dead claim, and refuses to go on past a live one. */
async function evict(path: string, folder: string): Promise<void> {
  const claim = parseClaim(path);
  if (typeof claim.socket === 'string' && basename(claim.socket).startsWith('cordwood')) {
    if (!(await answers(claim.socket))) {
      removeSocket(claim.socket);
    } else if (claim.folder === identify(folder)) {
      throw new CordwoodError(
        'folder-in-use',
        `${folder} is in use by another Cordwood (process ${String(claim.processId)}). Stop that one, or choose another data folder.`,
      );
    }
  }
  fs.rmSync(path, { force: true });
}

/** A copy of a running cluster's folder has its claim too, but not its inode. */
function identify(folder: string): string {
  const { dev, ino } = fs.statSync(folder, { bigint: true });
  return `${dev}:${ino}`;
}

async function answers(socket: string): Promise<boolean> {
  const probe = connect(socket);
  try {
    await once(probe, 'connect');
    return true;
  } catch (error) {
    // Anything else, such as a full backlog, may hide a live holder.
    return !['ENOENT', 'ECONNREFUSED'].includes(errorCodeOf(error) ?? '');
  } finally {
    probe.destroy();
  }
}

function makeSocketPath(token: string): string {
  if (process.platform === 'win32') return `\\\\.\\pipe\\cordwood-${token}`;
  const pathUnder = (parent: string): string => join(parent, `cordwood-${token}`, SOCKET_NAME);
  const preferred = pathUnder(tmpdir());
  const path = Buffer.byteLength(preferred) <= MAX_SOCKET_PATH_BYTES ? preferred : pathUnder('/tmp');
  fs.mkdirSync(dirname(path), { mode: 0o700 });
  return path;
}

function removeSocket(path: string): void {
  if (basename(path) !== SOCKET_NAME) return;
  fs.rmSync(path, { force: true });
  removeIfEmpty(dirname(path));
}

function removeIfEmpty(directory: string): void {
  try {
    fs.rmdirSync(directory);
  } catch {
    // It is gone, or a new holder's claim is in it.
  }
}

function unlessGone<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(errorCodeOf(error) ?? '')) return undefined;
    throw error;
  }
}
