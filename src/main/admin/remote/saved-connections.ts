/** The connections as the settings file holds them. */
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { connectionSecrets, connectionSettings } from '../../../shared/api/connection-calls.ts';
import { type ConnectionSecrets, type Login, SECRET_NAMES } from '../../../shared/api/connections.ts';
import { CONNECTION_ID_PREFIX } from '../../../shared/source-path.ts';
import { parseObject } from '../../system/json.ts';
import { readSettings, saveSettings } from '../home.ts';
import { sealed, unsealed } from '../keychain.ts';

const saved = z.object({
  id: z.string().startsWith(CONNECTION_ID_PREFIX),
  name: z.string(),
  settings: connectionSettings,
  /** Those that it logs in with, whether or not they could be sealed. */
  secretNames: z.array(z.enum(SECRET_NAMES)),
  sealedLogin: z.string().optional(),
});
const sealedLogin = z.object({ settings: connectionSettings, secrets: connectionSecrets });

export type SavedConnection = z.infer<typeof saved>;

function entries(): { id?: unknown }[] {
  const { connections } = readSettings();
  return Array.isArray(connections) ? connections.map((entry: unknown) => Object(entry) as object) : [];
}

/** An entry that makes no sense is passed over, and stays in the file. */
export function readConnections(): SavedConnection[] {
  return entries().flatMap((entry) => saved.safeParse(entry).data ?? []);
}

export function saveConnection(connection: SavedConnection): void {
  saveSettings({ connections: [...entries().filter(({ id }) => id !== connection.id), connection] });
}

export function removeConnection(id: string): void {
  const all = entries();
  const kept = all.filter((entry) => entry.id !== id);
  if (kept.length < all.length) saveSettings({ connections: kept });
}

/** The settings are sealed with the secrets, so that an edit of the file cannot send those anywhere else. */
export function sealLogin(login: Login): Promise<string | undefined> {
  return sealed(JSON.stringify(login));
}

export async function unsealSecrets(connection: SavedConnection): Promise<ConnectionSecrets> {
  const login = sealedLogin.safeParse(parseObject((await unsealed(connection.sealedLogin)) ?? '')).data;
  return login && isDeepStrictEqual(login.settings, connection.settings) ? login.secrets : {};
}
