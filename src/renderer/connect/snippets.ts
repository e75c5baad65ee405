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

/**
 * Each produces one record, and reads the topic in a group until Ctrl+C. It then leaves the group, because a
 * member that only vanishes keeps its partitions from the next run until its session ends.
 */
export function snippetsFor(target: Target): Snippet[] {
  return [kcat(target), node(target), java(target), python(target), go(target)];
}

function kcat({ bootstrap, topic, partition }: Target): Snippet {
  return {
    client: 'kcat',
    run: 'Paste into a shell.',
    code: `# Produce one record
echo 'greeting:hello from kcat' |
  kcat -P -b ${bootstrap} -t ${topic} -p ${partition} -K :

# Read in a group until Ctrl+C. The next run goes on from there.
kcat -b ${bootstrap} \\
  -X auto.offset.reset=earliest -u -f '%p %o %k %s\\n' -G hello-kcat ${topic}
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
await producer.send({
  topic: '${topic}',
  messages: [{ partition: ${partition}, key: 'greeting', value: 'hello from Node' }],
});
await producer.disconnect();

// Read in a group until Ctrl+C. The next run goes on from there.
const consumer = kafka.consumer({ groupId: 'hello-node' });
process.once('SIGINT', () => consumer.disconnect());
await consumer.connect();
await consumer.subscribe({ topics: ['${topic}'], fromBeginning: true });
await consumer.run({
  async eachMessage({ partition, message }) {
    console.log(\`\${partition} \${message.offset} \${message.key} \${message.value}\`);
  },
});
`,
  };
}

function java({ bootstrap, topic, partition }: Target): Snippet {
  return {
    client: 'Java',
    run: 'java -cp "$KAFKA_HOME/libs/*" Hello.java',
    code: `import java.time.Duration;
import java.util.*;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.*;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.serialization.*;

public class Hello {
  public static void main(String[] args) throws Exception {
    var brokers = "${bootstrap}";
    Map<String, Object> config = Map.of("bootstrap.servers", brokers);

    try (var producer = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
      producer.send(new ProducerRecord<>("${topic}", ${partition}, "greeting", "hello from Java")).get();
    }

    // Read in a group until Ctrl+C. The next run goes on from there.
    config = Map.of("bootstrap.servers", brokers, "group.id", "hello-java", "auto.offset.reset", "earliest");
    var closed = new CompletableFuture<Void>();
    try (var consumer = new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
      Runtime.getRuntime().addShutdownHook(new Thread(() -> {
        consumer.wakeup();
        closed.join();
      }));
      consumer.subscribe(List.of("${topic}"));
      while (true) {
        for (var record : consumer.poll(Duration.ofSeconds(1))) {
          System.out.printf("%d %d %s %s%n", record.partition(), record.offset(), record.key(), record.value());
        }
      }
    } catch (WakeupException stopped) {
      // Closing has committed the offsets and left the group.
    } finally {
      closed.complete(null);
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
    code: `from confluent_kafka import Consumer, Producer

config = {"bootstrap.servers": "${bootstrap}"}

producer = Producer(config)
producer.produce("${topic}", partition=${partition}, key="greeting", value="hello from Python")
producer.flush()

# Read in a group until Ctrl+C. The next run goes on from there.
consumer = Consumer({**config, "group.id": "hello-python", "auto.offset.reset": "earliest"})
consumer.subscribe(["${topic}"])
try:
    while True:
        if (record := consumer.poll(1)) is not None:
            print(record.partition(), record.offset(), record.key(), record.error() or record.value())
except KeyboardInterrupt:
    pass
finally:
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
	"os"
	"os/signal"

	"github.com/twmb/franz-go/pkg/kgo"
)

func main() {
	client, err := kgo.NewClient(
		kgo.SeedBrokers("${bootstrap.replaceAll(',', '", "')}"),
		kgo.AllowAutoTopicCreation(),
		kgo.RecordPartitioner(kgo.ManualPartitioner()),
		kgo.ConsumerGroup("hello-go"),
		kgo.ConsumeTopics("${topic}"),
	)
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	sent := kgo.KeyStringRecord("greeting", "hello from Go")
	sent.Topic, sent.Partition = "${topic}", ${partition}
	if err := client.ProduceSync(ctx, sent).FirstErr(); err != nil {
		log.Fatal(err)
	}

	// Read in a group until Ctrl+C. The next run goes on from there.
	for ctx.Err() == nil {
		fetches := client.PollFetches(ctx)
		if err := fetches.Err(); err != nil && ctx.Err() == nil {
			log.Print(err)
		}
		for _, record := range fetches.Records() {
			fmt.Printf("%d %d %s %s\\n", record.Partition, record.Offset, record.Key, record.Value)
		}
	}
	if err := client.CommitUncommittedOffsets(context.Background()); err != nil {
		log.Print(err)
	}
}
`,
  };
}
