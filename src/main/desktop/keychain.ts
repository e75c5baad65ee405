import { safeStorage } from 'electron';
import type { Keychain } from '../admin/keychain.ts';

/** Where no keyring answers, Linux seals with a key that is the same everywhere, and this tag says so. */
const PUBLIC_KEY_TAG = 'v10';

export const systemKeychain: Keychain = {
  async seal(secret) {
    const sealed = await safeStorage.encryptStringAsync(secret);
    return process.platform === 'linux' && sealed.toString('latin1').startsWith(PUBLIC_KEY_TAG)
      ? null
      : sealed;
  },
  unseal: async (sealed) => (await safeStorage.decryptStringAsync(sealed)).result,
};
