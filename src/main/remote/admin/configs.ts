import { ALL_BROKERS, type ConfigEntry, type ConfigResource } from '../../../shared/api/configs.ts';
import { CordwoodError } from '../../../shared/errors.ts';
import { compareText } from '../../../shared/text.ts';
import { ErrorCode } from '../../protocol/error-code.ts';
import { IncrementalAlterConfigsApi } from '../../protocol/generated/incremental-alter-configs.ts';
import type { KafkaClient } from '../client.ts';
import { ownSourceOf, sourceOf, toConfigEntry } from './config-entries.ts';
import { refuseConfigs } from './config-refusals.ts';
import { describeResource, onTheWire, requireConfigSuccess } from './config-requests.ts';
import type { AdminContext } from './context.ts';
import { runningBrokers } from './placement.ts';
import { requireAnAnswer } from './rounds.ts';
import { untilBrokersShow } from './settling.ts';

const SET = 0;
const DELETE = 1;
const IN_FULL = { includeSynonyms: true, includeDocumentation: true };

/** Sorted by name. */
export async function describeConfigs(
  context: AdminContext,
  resource: ConfigResource,
): Promise<ConfigEntry[]> {
  const { client } = context;
  const entries =
    ownSourceOf(resource) === 'cluster'
      ? await describeAllBrokers(context)
      : (await describeResource(client, await brokerFor(client, resource), resource, IN_FULL)).map((told) =>
          toConfigEntry(resource, told),
        );
  return entries.sort((a, b) => compareText(a.name, b.name));
}

export async function setConfig(
  context: AdminContext,
  resource: ConfigResource,
  { name, value }: { name: string; value: string | null },
): Promise<void> {
  const { client } = context;
  const broker = await brokerFor(client, resource);
  /** Undefined without one, and null for a secret. */
  const ownValueOn = async (id: number | 'any'): Promise<string | null | undefined> => {
    const told = await describeResource(client, id, resource, { names: [name] });
    return told.find((each) => each.name === name && sourceOf(each.configSource) === ownSourceOf(resource))
      ?.value;
  };
  // The change itself meets the same obstacle, and reports it.
  const before = await ownValueOn(broker).catch(() => undefined);

  const configs = [{ name, value, configOperation: value === null ? DELETE : SET }];
  const { responses } = await client.ask(broker, {
    api: IncrementalAlterConfigsApi,
    versions: { min: 0, max: 1 },
    request: { resources: [{ ...onTheWire(resource), configs }] },
  });
  const invalid: number[] = [ErrorCode.INVALID_CONFIG, ErrorCode.INVALID_REQUEST];
  for (const response of responses) {
    if (invalid.includes(response.errorCode)) refuseConfigs(resource.type, configs, response.errorMessage);
    requireConfigSuccess(response, 'AlterConfigs', resource);
  }

  await untilBrokersShow(context, broker === 'any' ? null : [broker], async (id) => {
    const now = await ownValueOn(id);
    if (value === null || now === undefined) return value === null && now === undefined;
    // Kafka may spell the value otherwise than it was given.
    return now === null || now === value.trim() || now !== before;
  });
}

/** Kafka tells only what has been set for all brokers, so the rest is learned from each of them. */
async function describeAllBrokers({ client, rounds }: AdminContext): Promise<ConfigEntry[]> {
  const describe = (id: number, wanted = {}): ReturnType<typeof describeResource> =>
    describeResource(client, id, { type: 'broker', name: String(id) }, wanted);
  const round = await rounds.ask('settings', await runningBrokers(client), (id) => describe(id));
  requireAnAnswer(round);
  const [first] = round.answers.keys();
  if (first === undefined) return [];
  const onBrokers = Array.from(round.answers, ([broker, told]) => ({
    broker,
    seen: new Map(told.map((config) => [config.name, config])),
  }));
  return (await describe(first, IN_FULL)).map((told) => {
    const entry = toConfigEntry({ type: 'broker', name: ALL_BROKERS }, told);
    const exceptions = onBrokers.flatMap(({ broker, seen }) => {
      const there = seen.get(told.name);
      if (!there) return [];
      const value = there.isSensitive ? null : there.value;
      const source = sourceOf(there.configSource);
      return source === 'broker' || (source === 'startup' && value !== entry.value)
        ? [{ broker, value }]
        : [];
    });
    return { ...entry, exceptions };
  });
}

/** Only a broker itself knows its settings. */
async function brokerFor(client: KafkaClient, resource: ConfigResource): Promise<number | 'any'> {
  if (ownSourceOf(resource) !== 'broker') return 'any';
  const found = (await runningBrokers(client)).find((id) => String(id) === resource.name);
  if (found !== undefined) return found;
  throw new CordwoodError(
    'not-found',
    `No broker ${resource.name} is running, and only it can tell its settings.`,
  );
}
