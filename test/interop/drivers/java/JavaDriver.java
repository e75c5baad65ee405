import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.SubscriptionPattern;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

public class JavaDriver {
  private static final Duration POLL = Duration.ofMillis(200);

  private static String bootstrap;
  private static KafkaProducer<String, String> producer;
  private static Thread member;
  private static volatile boolean isLeaving;

  public static void main(String[] args) throws Exception {
    bootstrap = args[0];
    Lines.serve(JavaDriver::run);
  }

  private static void run(String command, List<String> args) throws Exception {
    switch (command) {
      case "create" -> {
        try (var admin = Admin.create(settings())) {
          var topic = new NewTopic(args.get(0), Optional.of(Integer.valueOf(args.get(1))), Optional.empty());
          admin.createTopics(List.of(topic)).all().get();
        }
      }
      case "produce" -> {
        if (producer == null) producer = newProducer();
        produce(args.get(0), args.subList(1, args.size()));
      }
      case "join" -> join(args.get(0), args.get(1), args.subList(2, args.size()));
      case "leave" -> {
        isLeaving = true;
        member.join();
      }
      case "init" -> init(args.get(0));
      case "begin" -> producer.beginTransaction();
      case "end" -> end(args.get(0));
      case "copy" -> copy(args.get(0), args.get(1), args.get(2), Integer.parseInt(args.get(3)), args.get(4));
      default -> throw new UnsupportedOperationException(command);
    }
  }

  private static Map<String, Object> settings(String... pairs) {
    var settings = new HashMap<String, Object>(Map.of("bootstrap.servers", bootstrap));
    for (var pair : pairs) settings.put(pair.split("=")[0], pair.split("=")[1]);
    return settings;
  }

  private static KafkaProducer<String, String> newProducer(String... pairs) {
    return new KafkaProducer<>(settings(pairs), new StringSerializer(), new StringSerializer());
  }

  private static KafkaConsumer<String, String> newConsumer(String group, String... pairs) {
    var settings = settings(pairs);
    settings.putAll(Map.of("group.id", group, "auto.offset.reset", "earliest"));
    return new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
  }

  private static void produce(String topic, List<String> values) throws Exception {
    var sent = values.stream().map(value -> producer.send(new ProducerRecord<>(topic, value, value))).toList();
    for (var acknowledgement : sent) acknowledgement.get();
  }

  private static void join(String group, String topic, List<String> pairs) {
    var consumer = newConsumer(group, pairs.toArray(String[]::new));
    if (topic.startsWith("/")) consumer.subscribe(new SubscriptionPattern(topic.replace("/", "")), new Listener());
    else consumer.subscribe(List.of(topic), new Listener());
    isLeaving = false;
    member = new Thread(() -> {
      try (consumer) {
        while (!isLeaving) consumer.poll(POLL).forEach(Lines::print);
      } catch (RuntimeException error) {
        Lines.print("failure", error);
      }
    });
    member.start();
  }

  private static void init(String transactionalId) {
    producer = newProducer("transactional.id=" + transactionalId);
    producer.initTransactions();
  }

  private static void end(String outcome) {
    if (outcome.equals("commit")) producer.commitTransaction();
    else producer.abortTransaction();
  }

  private static void copy(String group, String from, String to, int count, String outcome) throws Exception {
    init(group);
    try (var consumer = newConsumer(group, "enable.auto.commit=false", "isolation.level=read_committed")) {
      consumer.subscribe(List.of(from));
      var values = new ArrayList<String>();
      var offsets = new HashMap<TopicPartition, OffsetAndMetadata>();
      while (values.size() < count) {
        var records = consumer.poll(POLL);
        records.forEach(record -> values.add(record.value()));
        offsets.putAll(records.nextOffsets());
      }
      producer.beginTransaction();
      produce(to, values);
      producer.sendOffsetsToTransaction(offsets, consumer.groupMetadata());
      end(outcome);
    } finally {
      producer.close();
      producer = null;
    }
  }

  private static class Listener implements ConsumerRebalanceListener {
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
      print("assigned", partitions);
    }

    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
      print("revoked", partitions);
    }

    public void onPartitionsLost(Collection<TopicPartition> partitions) {
      print("lost", partitions);
    }

    private static void print(String change, Collection<TopicPartition> partitions) {
      if (partitions.isEmpty()) return;
      Lines.print(change + partitions.stream().map(each -> " " + each.partition()).collect(Collectors.joining()));
    }
  }
}
