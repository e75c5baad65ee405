import {
  ListConfigResourcesApi,
  type ListConfigResourcesRequest,
  type ListConfigResourcesResponse,
} from '../../../../src/main/protocol/generated/list-config-resources.ts';
import { BROKER, CLIENT_METRICS, configure, GROUP, TOPIC } from '../configs.ts';
import { script, type Scenario } from '../stage.ts';

/** A topic and a group share the stage's name. What other scenarios have left is not compared. */
function listing(
  ...resourceTypes: number[]
): Scenario<ListConfigResourcesRequest, ListConfigResourcesResponse> {
  return async (stage) => {
    await stage.createTopic();
    await configure(
      stage,
      { resourceType: GROUP, resourceName: stage.topic },
      { 'consumer.session.timeout.ms': '50000' },
    );
    const { errorCode, configResources } = await stage.ask({ resourceTypes });
    const listed = configResources
      .filter(({ resourceName }) => resourceName === stage.topic || resourceName === '0')
      .sort((a, b) => a.resourceType - b.resourceType);
    return { errorCode, listed };
  };
}

export const listConfigResources = script(ListConfigResourcesApi, {
  everything: listing(),
  'groups and topics': listing(GROUP, TOPIC),
  'brokers, twice': listing(BROKER, BROKER),
  'client metrics': listing(CLIENT_METRICS),
  'an unknown kind of resource': listing(TOPIC, 99),
});
