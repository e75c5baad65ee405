import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Gives a broker some of everything that it keeps on disk, prints a line, and goes on writing to "busy". */
public class Workload {
  private static final List<String> CODECS = List.of("none", "gzip", "snappy", "lz4", "zstd");
  private static String bootstrap;

  public static void main(String[] args) throws Exception {
    bootstrap = args[0];
    try (var admin = Admin.create(settings(Map.of()))) {
      var topics = new ArrayList<NewTopic>();
      for (var name : List.of("codecs", "transactions", "trimmed", "removed", "busy")) {
        topics.add(topic(name, Map.of()));
      }
      topics.add(topic("stamped", Map.of("message.timestamp.type", "LogAppendTime")));
      topics.add(topic("preallocated", Map.of("preallocate", "true")));
      topics.add(topic("compacted", Map.of("cleanup.policy", "compact", "min.cleanable.dirty.ratio", "0")));
      admin.createTopics(topics).all().get();

      for (var codec : CODECS) {
        try (var producer = producer(Map.of("compression.type", codec))) {
          for (int round = 0; round < 12; round++) {
            for (var name : List.of("codecs", "trimmed", "removed", "stamped", "preallocated")) {
              send(producer, name, codec, round);
            }
            producer.flush();
          }
        }
      }
      transact();
      for (var protocol : List.of("classic", "consumer")) consume(protocol);
      admin.deleteRecords(Map.of(new TopicPartition("trimmed", 0), RecordsToDelete.beforeOffset(152))).all().get();
      admin.deleteTopics(List.of("removed")).all().get();
    }

    var busy = producer(Map.of());
    System.out.println("written");
    for (int round = 0; ; round++) {
      send(busy, "busy", "busy", round);
      Thread.sleep(20);
    }
  }

  /** Two producers' transactions overlap, a third of them abort, and one is left open in "transactions". */
  private static void transact() throws Exception {
    var producers = new ArrayList<KafkaProducer<String, String>>();
    for (var codec : List.of("none", "zstd")) {
      var producer = producer(Map.of("transactional.id", "writer-" + codec, "compression.type", codec,
          "transaction.timeout.ms", 900_000));
      producer.initTransactions();
      producers.add(producer);
    }
    for (int round = 0; round < 24; round += 2) {
      for (int at = 0; at < 2; at++) {
        var producer = producers.get(at);
        producer.beginTransaction();
        var outcome = (round + at) % 3 == 0 ? "aborted" : "committed";
        for (var name : List.of("transactions", "compacted")) send(producer, name, outcome, round + at);
        producer.send(new ProducerRecord<>("compacted", "tombstone-" + round, null));
        producer.flush();
      }
      for (int at = 0; at < 2; at++) {
        if ((round + at) % 3 == 0) producers.get(at).abortTransaction();
        else producers.get(at).commitTransaction();
      }
    }
    producers.get(0).beginTransaction();
    send(producers.get(0), "transactions", "open", 0);
    producers.get(0).flush();
  }

  private static void consume(String protocol) {
    var settings = settings(Map.of("group.id", protocol + "-readers", "group.protocol", protocol,
        "auto.offset.reset", "earliest"));
    try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      consumer.subscribe(List.of("codecs"));
      while (consumer.poll(Duration.ofMillis(100)).isEmpty()) continue;
      consumer.commitSync();
    }
  }

  private static void send(KafkaProducer<String, String> producer, String topic, String label, int round) {
    for (int index = 0; index < 5; index++) {
      var key = "key-" + (index < 4 ? index : round + 4);
      var record = new ProducerRecord<>(topic, key, label + " " + round + "." + index + " " + "é~".repeat(20));
      if (index == 0) record.headers().add("origin", label.getBytes()).add("empty", null);
      producer.send(record, (metadata, error) -> {
        if (error == null) return;
        error.printStackTrace();
        Runtime.getRuntime().halt(1);
      });
    }
  }

  private static NewTopic topic(String name, Map<String, String> own) {
    var configs = new HashMap<>(own);
    // The public setting goes no lower than 1 MiB.
    configs.putAll(Map.of("internal.segment.bytes", "4096", "index.interval.bytes", "512"));
    return new NewTopic(name, 1, (short) 1).configs(configs);
  }

  private static KafkaProducer<String, String> producer(Map<String, Object> own) {
    var settings = settings(own);
    settings.putAll(Map.of("batch.size", 2048, "retry.backoff.ms", 20));
    return new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
  }

  private static Map<String, Object> settings(Map<String, Object> own) {
    var settings = new HashMap<>(own);
    settings.put("bootstrap.servers", bootstrap);
    return settings;
  }
}
