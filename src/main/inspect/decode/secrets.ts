/** Which records of the metadata log hold secrets. In doubt, one does. */
import { type DecodedFields, type DecodedRecord, HIDDEN } from '../../../shared/api/decoded.ts';
import { METADATA_RECORDS } from '../../protocol/generated/record-layouts.ts';

const SECRET_FIELDS: Readonly<Record<string, readonly string[]>> = {
  Config: ['value'],
  UserScramCredential: ['salt', 'storedKey', 'serverKey'],
  // A token's password is derived from its id.
  DelegationToken: ['tokenId'],
  RemoveDelegationToken: ['tokenId'],
};

const BROKER_RESOURCE = 4;
const SECRET_NAME = /passw|passphrase|secret|token|credential|jaas|certificate|user\.info|key$/i;
/** Like Kafka, we take a broker setting that is a plug-in's for a secret. These begin Kafka's own. */
const KAFKAS_BROKER_SETTING =
  /^(listener\.name\.[^.]+\.)?(advertised\.listeners|background|compression|connections?|cordoned|follower|group|leader|listeners?|log|max|message|metric\.reporters|min|num|principal|producer|remote\.(fetch|list|log)|replica|sasl|share|ssl|transaction|unclean)(\.|$)/;

export function mayHoldSecret(typeId: number): boolean {
  return Object.hasOwn(SECRET_FIELDS, METADATA_RECORDS[typeId]?.name.replace(/Record$/, '') ?? '');
}

export function holdsSecret({ name, typeId, value }: DecodedRecord): boolean {
  if (name === 'Config' && value) return isSecretConfig(value);
  return typeId === null || mayHoldSecret(typeId);
}

export function hideSecrets({ name, value }: DecodedRecord): void {
  if (value) for (const field of SECRET_FIELDS[name ?? ''] ?? []) value[field] = HIDDEN;
}

function isSecretConfig({ resourceType, name, value }: DecodedFields): boolean {
  if (value === null || typeof name !== 'string') return false;
  return SECRET_NAME.test(name) || (resourceType === BROKER_RESOURCE && !KAFKAS_BROKER_SETTING.test(name));
}
