import type { ConfigControl } from '../../cluster/config-control.ts';
import type { ClusterControl } from '../../cluster/control.ts';
import type { GroupControl } from '../../cluster/coordination/group-control.ts';
import { toUserError } from '../../cluster/user-error.ts';
import { type Clock, realClock } from '../../system/clock.ts';
import type { KafkaClient } from '../client.ts';
import { describeConfigs, setConfig } from './configs.ts';
import type { Asynchronous } from './context.ts';
import { GroupDirectory } from './groups/directory.ts';
import { controlGroups } from './groups/index.ts';
import { Overviews } from './overview.ts';
import { listPartitions } from './partitions.ts';
import { identifyTopic } from './placement.ts';
import { Rounds } from './rounds.ts';
import { addPartitions, createTopic, deleteTopic } from './topics.ts';

type Asked = 'overview' | 'identify' | 'partitions' | 'createTopic' | 'addPartitions' | 'deleteTopic';

/** The part of the local cluster's control that Kafka's protocol can serve too. */
export type AdminControl = Asynchronous<Pick<ClusterControl, Asked> & ConfigControl & GroupControl>;

export function controlAdmin(client: KafkaClient, clock: Clock = realClock): AdminControl {
  const context = { client, clock, rounds: new Rounds(clock) };
  const directory = new GroupDirectory(context);
  const overviews = new Overviews(context, directory);
  return inUserWords({
    overview: () => overviews.read(),
    identify: (topic) => identifyTopic(client, topic),
    partitions: (query) => listPartitions(context, query),
    createTopic: (topic) => createTopic(context, topic),
    addPartitions: (topic, total) => addPartitions(context, topic, total),
    deleteTopic: (topic) => deleteTopic(context, topic),
    configs: (resource) => describeConfigs(context, resource),
    setConfig: (resource, name, value) => setConfig(context, resource, { name, value }),
    ...controlGroups(context, directory),
  });
}

/** The local cluster's refusals serve here too, and reach the user as they do from there. */
function inUserWords(control: AdminControl): AdminControl {
  const entries = Object.entries(control).map(
    ([name, call]: [string, (...given: never[]) => Promise<unknown>]) => [
      name,
      (...given: never[]) =>
        call(...given).catch((error: unknown) => Promise.reject(toUserError(error) as Error)),
    ],
  );
  return Object.fromEntries(entries) as AdminControl;
}
