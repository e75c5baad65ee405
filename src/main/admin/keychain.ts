/** Seals passwords with a key that the system guards. Only the desktop app has one. */
export interface Keychain {
  /** Null where the system guards no key. */
  seal(secret: string): Promise<Buffer | null>;
  /** Rejects for what another user or machine sealed. */
  unseal(sealed: Buffer): Promise<string>;
}

let installed: Keychain | null = null;

export function installKeychain(keychain: Keychain | null): void {
  installed = keychain;
}

/** Without asking the system, which may ask the user's leave. */
export function mayHaveKeychain(): boolean {
  return installed !== null;
}

/** As text for the settings file; undefined without a keychain, or without the user's leave. */
export async function sealed(secret: string): Promise<string | undefined> {
  return (await installed?.seal(secret).catch(() => null))?.toString('base64');
}

/** Undefined where it cannot be had here, so that the user is asked for it again. */
export async function unsealed(text: string | undefined): Promise<string | undefined> {
  return text && installed?.unseal(Buffer.from(text, 'base64')).catch(() => undefined);
}
