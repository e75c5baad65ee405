import type {
  DecodingSettings,
  PartChoice,
  RegistryLogin,
  TopicChoices,
} from '../../../../shared/api/records/decoding.ts';
import { messageOf } from '../../../../shared/errors.ts';
import type { DecodingHost } from '../../../browse/decode/host.ts';
import { isWithin } from '../../../system/paths.ts';
import { home } from '../../home.ts';
import { mayHaveKeychain, sealed, unsealed } from '../../keychain.ts';
import { CachedRegistry } from './cached-registry.ts';
import { RegistryClient } from './registry-client.ts';
import { parseLogin } from './registry-login.ts';
import { readDecoding, saveDecoding, type SavedDecoding } from './saved-decoding.ts';

const DETECTED: PartChoice = { format: null, schemaFile: null, typeName: null };

type Account = Omit<RegistryLogin, 'password'>;

/** How one source's topics are read, and its registry. */
export class SourceDecoding {
  /** What could not be written holds until the app quits. */
  private unsaved: SavedDecoding | null = null;
  private connection: { login: RegistryLogin; registry: CachedRegistry } | null = null;

  /** `path` is an opened one's, a connection's id, or null for the local cluster. */
  constructor(private readonly path: string | null) {}

  readonly host: DecodingHost = {
    decodingChoices: async (topic) => {
      const saved = this.saved();
      return { ...choicesOf(saved, topic), hasRegistry: saved.registry !== null };
    },
    schemaById: async (id) => (await this.connected())?.registry.byId(id) ?? null,
    latestSchema: async (subject) => (await this.connected())?.registry.latest(subject) ?? null,
  };

  async settings(topic: string): Promise<DecodingSettings> {
    const login = (await this.connected())?.login;
    return {
      ...choicesOf(this.saved(), topic),
      registry: login
        ? { address: login.address, username: login.username, hasPassword: Boolean(login.password) }
        : null,
      hasKeychain: mayHaveKeychain(),
    };
  }

  /** Returns why something will not be remembered, or null. Schemas are fetched anew afterwards. */
  async save(topic: string, choices: TopicChoices, typed: RegistryLogin | null): Promise<string | null> {
    const login = typed && (await this.checked(parseLogin(typed)));
    const password = login?.password;
    const newlySealed = password && password !== environmentPassword() ? await sealed(password) : undefined;
    const saved = this.saved();
    const isKept = login && typed?.password === undefined && isSameAccount(login, saved.registry);
    // What the desktop app has sealed must outlive a save from a browser.
    const sealedPassword = newlySealed ?? (isKept ? saved.registry?.sealedPassword : undefined);
    const others = saved.topics.filter(({ name }) => name !== topic);
    this.connection = login && connect(login);
    const unsaved = this.store({
      path: this.path,
      registry: login && { address: login.address, username: login.username, sealedPassword },
      topics: choices.key.format || choices.value.format ? [...others, { name: topic, ...choices }] : others,
    });
    const isUnguarded = typed?.password && !newlySealed && mayHaveKeychain();
    return (
      unsaved ??
      (isUnguarded ? 'This system has no keyring, so the password is kept only until Cordwood quits.' : null)
    );
  }

  /** A password that is known goes only to the address and user that it was given for. */
  private async checked(login: RegistryLogin): Promise<RegistryLogin> {
    const known = (await this.connected())?.login;
    if (known && login.password === undefined && isSameAccount(login, known)) return known;
    await new RegistryClient(login).check();
    return login;
  }

  private store(decoding: SavedDecoding): string | null {
    this.unsaved = decoding;
    const lasting = 'This holds until Cordwood quits, but is not remembered';
    if (this.path !== null && isWithin(this.path, home())) {
      return `${lasting}: the settings lie in the opened folder, which is only read.`;
    }
    try {
      saveDecoding(decoding);
    } catch (error) {
      return `${lasting}: ${messageOf(error)}`;
    }
    this.unsaved = null;
    return null;
  }

  private saved(): SavedDecoding {
    return this.unsaved ?? readDecoding(this.path);
  }

  private async connected(): Promise<SourceDecoding['connection']> {
    const { registry } = this.saved();
    if (!registry) return null;
    const former = this.connection;
    if (isSameAccount(registry, former?.login)) return former;
    const { address, username, sealedPassword } = registry;
    const password = (await unsealed(sealedPassword)) ?? environmentPassword();
    // The keychain may have waited for the user, while a save or another question connected.
    if (this.connection === former) this.connection = connect({ address, username, password });
    return this.connected();
  }
}

function connect(login: RegistryLogin): { login: RegistryLogin; registry: CachedRegistry } {
  return { login, registry: new CachedRegistry(new RegistryClient(login)) };
}

function choicesOf({ topics }: SavedDecoding, topic: string): TopicChoices {
  const { key = DETECTED, value = DETECTED } = topics.find(({ name }) => name === topic) ?? {};
  return { key, value };
}

function isSameAccount(one: Account, other: Account | null | undefined): boolean {
  return one.address === other?.address && one.username === other.username;
}

/** For the command line and the browser, which have no keychain. */
function environmentPassword(): string | undefined {
  return process.env.CORDWOOD_REGISTRY_PASSWORD;
}
