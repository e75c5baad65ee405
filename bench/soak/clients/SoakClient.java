import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** The Java end of the roles in client.ts. Whatever error reaches the application ends the program. */
public class SoakClient {
  private static final int PATIENCE_MS = 120_000;
  private static final Map<String, Object> settings = new HashMap<>();
  private static volatile boolean isLeaving;

  public static void main(String[] args) throws Exception {
    Thread.setDefaultUncaughtExceptionHandler((thread, error) -> fail(error));
    settings.put("bootstrap.servers", args[0]);
    switch (args[1]) {
      case "produce" -> produce();
      case "consume" -> consume(args[2], args[3], args[4]);
      case "transform" -> transform(args[2], args[3], args[4], new Random(Long.parseLong(args[5])));
      default -> throw new IllegalArgumentException(args[1]);
    }
  }

  private static void produce() throws IOException {
    var input = new BufferedReader(new InputStreamReader(System.in));
    try (var producer = producer(Map.of("compression.type", "lz4", "batch.size", 8192))) {
      for (String line; (line = input.readLine()) != null; ) {
        String[] words = line.split(" ");
        String value = words.length > 4 ? words[4] : null;
        producer.send(new ProducerRecord<>(words[1], Integer.valueOf(words[2]), words[3], value), (stored, error) -> {
          if (error != null) fail(error);
          System.out.println("acknowledged " + words[0] + " " + stored.offset());
        });
      }
    }
  }

  private static void consume(String group, String protocol, String topic) {
    Map<String, Object> own = protocol.equals("classic")
        ? Map.of("session.timeout.ms", 15_000)
        : Map.of("group.protocol", protocol);
    try (var consumer = consumer(group, own)) {
      consumer.subscribe(List.of(topic), new ConsumerRebalanceListener() {
        public void onPartitionsRevoked(Collection<TopicPartition> partitions) {}

        public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
          for (var each : partitions) System.out.println("assigned " + each.partition() + " " + System.currentTimeMillis());
        }
      });
      while (!isLeaving) {
        var records = consumer.poll(Duration.ofSeconds(1));
        for (var record : records) System.out.println("record " + record.partition() + " " + record.offset() + " " + record.key());
        if (records.isEmpty()) continue;
        try {
          consumer.commitSync(records.nextOffsets());
          records.nextOffsets().forEach((each, next) ->
              System.out.println("committed " + each.partition() + " " + next.offset() + " " + System.currentTimeMillis()));
        } catch (CommitFailedException | RebalanceInProgressException overtaken) {
          // Whoever is assigned these partitions next reads the records again.
        }
        pause(400);
      }
    }
  }

  private static void transform(String group, String source, String target, Random random) {
    try (var producer = producer(Map.of("transactional.id", group, "transaction.timeout.ms", PATIENCE_MS))) {
      producer.initTransactions();
      // As a static member, it takes the place of a killed one at once.
      try (var consumer = consumer(group, Map.of("group.instance.id", group))) {
        consumer.subscribe(List.of(source));
        while (!isLeaving) {
          var records = consumer.poll(Duration.ofSeconds(1));
          if (records.isEmpty()) continue;
          String outcome = random.nextInt(5) == 0 ? "aborted" : "committed";
          producer.beginTransaction();
          for (var record : records) {
            producer.send(new ProducerRecord<>(target, record.partition(), record.key(), outcome));
          }
          producer.sendOffsetsToTransaction(records.nextOffsets(), consumer.groupMetadata());
          producer.flush();
          // So that most faults and kills meet an open transaction.
          pause(400);
          if (outcome.equals("committed")) {
            producer.commitTransaction();
          } else {
            producer.abortTransaction();
            for (var each : records.partitions()) consumer.seek(each, records.records(each).get(0).offset());
          }
          System.out.println(outcome);
        }
      }
    }
  }

  private static KafkaProducer<String, String> producer(Map<String, Object> own) {
    var all = new HashMap<>(settings);
    all.putAll(Map.of("enable.idempotence", true, "acks", "all", "max.block.ms", PATIENCE_MS));
    all.putAll(own);
    return new KafkaProducer<>(all, new StringSerializer(), new StringSerializer());
  }

  private static KafkaConsumer<String, String> consumer(String group, Map<String, Object> own) {
    var watcher = new Thread(SoakClient::leaveAtEndOfInput);
    watcher.setDaemon(true);
    watcher.start();
    var all = new HashMap<>(settings);
    all.putAll(Map.of("group.id", group, "enable.auto.commit", false, "auto.offset.reset", "earliest"));
    all.putAll(Map.of("default.api.timeout.ms", PATIENCE_MS, "max.poll.records", 2000));
    all.putAll(own);
    return new KafkaConsumer<>(all, new StringDeserializer(), new StringDeserializer());
  }

  private static void leaveAtEndOfInput() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException error) {
      fail(error);
    }
    isLeaving = true;
  }

  private static void pause(int ms) {
    try {
      Thread.sleep(ms);
    } catch (InterruptedException error) {
      fail(error);
    }
  }

  private static void fail(Throwable error) {
    error.printStackTrace();
    Runtime.getRuntime().halt(1);
  }
}
