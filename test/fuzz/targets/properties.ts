/** `server.properties` and `client.properties`. Parsing the latter connects to nothing. */
import { describeIgnored, parseConfig } from '../../../src/main/cluster/config-file.ts';
import { BrokerSettings, brokerDefinitions } from '../../../src/main/controller/config/broker-settings.ts';
import { describeTopicConfigs } from '../../../src/main/controller/config/describe.ts';
import { parseMetaProperties } from '../../../src/main/format/identity.ts';
import { parseClientProperties } from '../../../src/main/remote/properties/index.ts';
import { KRAFT_PROPERTIES } from '../../inspect/stored-logs.ts';
import { mutateText } from '../mutate.ts';
import { isTaken } from '../refusals.ts';
import type { Target } from '../target.ts';

const WORDS = [
  '\n',
  '\r',
  '\\\n',
  '=',
  ':',
  ' ',
  '#',
  '!',
  '\\u12',
  '"',
  "'",
  ';',
  ',',
  '/*',
  '${a}',
  '-----',
];
const pem = (label: string) =>
  `-----BEGIN ${label}-----\\\n  MIIBszCCAVmgAwIBAgIU\\\n  -----END ${label}-----`;
const CLIENTS = [
  'security.protocol=PLAINTEXT\nschema.registry.url=http://127.0.0.1:1',
  'security.protocol=SASL_PLAINTEXT\nsasl.mechanisms=PLAIN\nsasl.username=u\nsasl.password=p',
  'security.protocol=SASL_SSL\nsasl.mechanism=SCRAM-SHA-256\nsasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required \\\n username="u" password="p\\\\"q";',
  `security.protocol=SSL\nssl.truststore.type=PEM\nssl.truststore.certificates=${pem('CERTIFICATE')}`,
  `security.protocol=SSL\nssl.key.pem=${pem('PRIVATE KEY')}\nssl.certificate.pem=${pem('CERTIFICATE')}\nssl.key.password=p`,
];

export const properties: Target = {
  name: 'properties',
  casesInRound: 500,
  async open({ random, note }) {
    const feed = (sound: string, parse: (text: string) => unknown) => {
      const text = mutateText(random, sound, WORDS);
      note(text);
      return isTaken(() => parse(text));
    };
    const serverText = () =>
      random
        .sample([...brokerDefinitions], 2)
        .map(([name, { defaultValue }]) => `${name}=${defaultValue ?? 1}\n`)
        .join('');
    function parseServer(text: string) {
      const file = parseConfig(text, 'server.properties');
      describeIgnored(file);
      describeTopicConfigs({}, new BrokerSettings(file.settings));
    }
    return {
      feed: () =>
        random.pick([
          () => feed(KRAFT_PROPERTIES, parseMetaProperties),
          () => feed(serverText(), parseServer),
          () => feed(`bootstrap.servers=127.0.0.1:1\n${random.pick(CLIENTS)}\n`, parseClientProperties),
        ])(),
    };
  },
};
