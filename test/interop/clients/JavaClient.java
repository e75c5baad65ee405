import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Kafka's Java clients, with default settings, behind a line of JSON in and a line out, so that one JVM
 * serves a whole suite. java-client.ts declares the commands.
 */
public class JavaClient {
  record Header(String key, String value) {}

  record Consumed(long offset, long timestamp, String key, String value, List<Header> headers) {}

  record Found(long offset, long timestamp) {}

  record Placement(int leader, List<Integer> replicas, List<Integer> isr) {}

  record Setting(String value, String source) {}

  private final Map<String, Object> settings;
  private final Admin admin;

  JavaClient(String bootstrap) {
    settings = Map.of("bootstrap.servers", bootstrap);
    admin = Admin.create(settings);
  }

  public static void main(String[] args) throws Exception {
    var json = new ObjectMapper();
    var client = new JavaClient(args[0]);
    var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = input.readLine()) != null; ) {
      var reply = new HashMap<String, Object>();
      try {
        reply.put("result", client.run(json.readTree(line)));
      } catch (Exception error) {
        reply.put("error", String.valueOf(error instanceof ExecutionException ? error.getCause() : error));
      }
      System.out.writeBytes(json.writeValueAsBytes(reply));
      System.out.println();
    }
    System.exit(0);
  }

  private Object run(JsonNode request) throws Exception {
    var topic = request.path("topic").asText();
    var partition = new TopicPartition(topic, request.path("partition").asInt());
    var count = request.path("partitionCount").asInt();
    return switch (request.get("command").asText()) {
      case "produce" -> produce(partition, request.get("records"), strings(request.path("settings")));
      case "consume" -> consume(partition, request.path("fromOffset").asLong());
      case "offsetForTime" -> offsetForTime(partition, request.get("timestamp").asLong());
      case "maxTimestamp" -> maxTimestamp(partition);
      case "createTopic" -> {
        var newTopic = new NewTopic(topic, Optional.of(count), Optional.empty()).configs(strings(request.path("configs")));
        yield admin.createTopics(List.of(newTopic)).all().get();
      }
      case "growTopic" -> admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(count))).all().get();
      case "deleteTopic" -> admin.deleteTopics(List.of(topic)).all().get();
      case "listTopics" -> admin.listTopics().names().get();
      case "describeTopic" -> describeTopic(topic);
      case "listBrokers" -> ids(List.copyOf(admin.describeCluster().nodes().get()));
      case "topicConfigs" -> configs(ConfigResource.Type.TOPIC, topic);
      case "brokerConfigs" -> configs(ConfigResource.Type.BROKER, request.get("broker").asText());
      default -> throw new IllegalArgumentException("Unknown command in " + request);
    };
  }

  private List<Long> produce(TopicPartition to, JsonNode records, Map<String, String> overrides) throws Exception {
    var merged = new HashMap<>(settings);
    merged.putAll(overrides);
    var sent = new ArrayList<Future<RecordMetadata>>();
    try (var producer = new KafkaProducer<>(merged, new StringSerializer(), new StringSerializer())) {
      for (var given : records) {
        var record = new ProducerRecord<>(
            to.topic(), to.partition(), given.get("timestamp").asLong(),
            given.get("key").textValue(), given.get("value").textValue());
        for (var header : given.get("headers")) {
          var value = header.get("value").textValue();
          record.headers().add(header.get("key").asText(), value == null ? null : value.getBytes(StandardCharsets.UTF_8));
        }
        sent.add(producer.send(record));
      }
    }
    var offsets = new ArrayList<Long>();
    for (var acknowledgement : sent) offsets.add(acknowledgement.get().offset());
    return offsets;
  }

  private List<Consumed> consume(TopicPartition partition, long fromOffset) {
    var consumed = new ArrayList<Consumed>();
    try (var consumer = consumer()) {
      consumer.assign(List.of(partition));
      consumer.seek(partition, fromOffset);
      long endOffset = consumer.endOffsets(List.of(partition)).get(partition);
      while (consumer.position(partition) < endOffset) {
        for (var record : consumer.poll(Duration.ofSeconds(1))) consumed.add(describe(record));
      }
    }
    return consumed;
  }

  private Found offsetForTime(TopicPartition partition, long timestamp) {
    try (var consumer = consumer()) {
      var found = consumer.offsetsForTimes(Map.of(partition, timestamp)).get(partition);
      return found == null ? null : new Found(found.offset(), found.timestamp());
    }
  }

  private Found maxTimestamp(TopicPartition partition) throws Exception {
    var found = admin.listOffsets(Map.of(partition, OffsetSpec.maxTimestamp())).partitionResult(partition).get();
    return new Found(found.offset(), found.timestamp());
  }

  private List<Placement> describeTopic(String topic) throws Exception {
    return admin.describeTopics(List.of(topic)).allTopicNames().get().get(topic).partitions().stream()
        .map(partition -> new Placement(partition.leader().id(), ids(partition.replicas()), ids(partition.isr())))
        .toList();
  }

  private Map<String, Setting> configs(ConfigResource.Type type, String name) throws Exception {
    var resource = new ConfigResource(type, name);
    var configs = new HashMap<String, Setting>();
    for (var entry : admin.describeConfigs(List.of(resource)).all().get().get(resource).entries()) {
      configs.put(entry.name(), new Setting(entry.value(), entry.source().name()));
    }
    return configs;
  }

  private KafkaConsumer<String, String> consumer() {
    return new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
  }

  private static Consumed describe(ConsumerRecord<String, String> record) {
    var headers = new ArrayList<Header>();
    for (var header : record.headers()) {
      var value = header.value() == null ? null : new String(header.value(), StandardCharsets.UTF_8);
      headers.add(new Header(header.key(), value));
    }
    return new Consumed(record.offset(), record.timestamp(), record.key(), record.value(), headers);
  }

  private static List<Integer> ids(List<Node> nodes) {
    return nodes.stream().map(Node::id).toList();
  }

  private static Map<String, String> strings(JsonNode object) {
    var strings = new HashMap<String, String>();
    for (var property : object.properties()) strings.put(property.getKey(), property.getValue().asText());
    return strings;
  }
}
