export interface Snippet {
  client: string;
  /** How to get the library and run the code. */
  run: string;
  code: string;
}

interface Target {
  bootstrap: string;
  /** Legal topic names need no escaping in any of these languages. */
  topic: string;
  partition: number;
}

/** Each produces one record, and reads the partition by manual assignment where the client can. */
export function snippetsFor(target: Target): Snippet[] {
  return [kcat(target), node(target), java(target), python(target), go(target)];
}

function kcat({ bootstrap, topic, partition }: Target): Snippet {
  const options = `-b ${bootstrap} -t ${topic} -p ${partition}`;
  return {
    client: 'kcat',
    run: 'Paste into a shell.',
    code: `# Produce one record
echo 'greeting:hello from kcat' | kcat -P ${options} -K :

# Read the partition from its start
kcat -C ${options} -o beginning -e -f '%o %k %s\\n'
`,
  };
}

function node({ bootstrap, topic, partition }: Target): Snippet {
  return {
    client: 'Node',
    run: 'npm install kafkajs && node hello.mjs',
    code: `import kafkajs from 'kafkajs';

const kafka = new kafkajs.Kafka({ brokers: ['${bootstrap.replaceAll(',', "', '")}'] });
const producer = kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });

await producer.connect();
const [sent] = await producer.send({
  topic: '${topic}',
  messages: [{ partition: ${partition}, key: 'greeting', value: 'hello from Node' }],
});
console.log(\`Wrote offset \${sent.baseOffset}\`);
await producer.disconnect();
`,
  };
}

function java({ bootstrap, topic, partition }: Target): Snippet {
  return {
    client: 'Java',
    run: 'java -cp "$KAFKA_HOME/libs/*" Hello.java',
    code: `import java.time.Duration;
import java.util.*;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.*;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.*;

public class Hello {
  public static void main(String[] args) throws Exception {
    var brokers = "${bootstrap}";
    Map<String, Object> config = Map.of("bootstrap.servers", brokers);

    try (var producer = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
      producer.send(new ProducerRecord<>("${topic}", ${partition}, "greeting", "hello from Java")).get();
    }

    try (var consumer = new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
      var partition = new TopicPartition("${topic}", ${partition});
      consumer.assign(List.of(partition));
      consumer.seekToBeginning(List.of(partition));
      long end = consumer.endOffsets(List.of(partition)).get(partition);
      while (consumer.position(partition) < end) {
        for (var record : consumer.poll(Duration.ofSeconds(1))) {
          System.out.println(record.offset() + " " + record.key() + " " + record.value());
        }
      }
    }
  }
}
`,
  };
}

function python({ bootstrap, topic, partition }: Target): Snippet {
  return {
    client: 'Python',
    run: 'pip install confluent-kafka && python hello.py',
    code: `from confluent_kafka import OFFSET_BEGINNING, Consumer, Producer, TopicPartition

config = {"bootstrap.servers": "${bootstrap}"}

producer = Producer(config)
producer.produce("${topic}", partition=${partition}, key="greeting", value="hello from Python")
producer.flush()

# The library insists on a group id, but assign() joins no group.
consumer = Consumer({**config, "group.id": "unused", "enable.auto.commit": False})
consumer.assign([TopicPartition("${topic}", ${partition}, OFFSET_BEGINNING)])
while (record := consumer.poll(3)) is not None:
    print(record.error() or (record.offset(), record.key(), record.value()))
consumer.close()
`,
  };
}

function go({ bootstrap, topic, partition }: Target): Snippet {
  return {
    client: 'Go',
    run: 'go mod init hello && go mod tidy && go run .',
    code: `package main

import (
	"context"
	"fmt"
	"log"

	"github.com/twmb/franz-go/pkg/kgo"
)

func main() {
	client, err := kgo.NewClient(
		kgo.SeedBrokers("${bootstrap.replaceAll(',', '", "')}"),
		kgo.AllowAutoTopicCreation(),
		kgo.RecordPartitioner(kgo.ManualPartitioner()),
		kgo.ConsumePartitions(map[string]map[int32]kgo.Offset{"${topic}": {${partition}: kgo.NewOffset().AtStart()}}),
	)
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()

	ctx := context.Background()
	sent := &kgo.Record{Topic: "${topic}", Partition: ${partition}, Key: []byte("greeting"), Value: []byte("hello from Go")}
	if err := client.ProduceSync(ctx, sent).FirstErr(); err != nil {
		log.Fatal(err)
	}

	for last := int64(-1); last < sent.Offset; {
		fetches := client.PollFetches(ctx)
		if err := fetches.Err(); err != nil {
			log.Fatal(err)
		}
		for _, record := range fetches.Records() {
			fmt.Printf("%d %s %s\\n", record.Offset, record.Key, record.Value)
			last = record.Offset
		}
	}
}
`,
  };
}
