import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Produces each line of its input to a topic's first partition, or prints each record of it, with default
 * settings. Whatever error reaches the application ends the program with exit code 1.
 */
public class JavaPipe {
  public static void main(String[] args) throws IOException {
    Map<String, Object> settings = Map.of("bootstrap.servers", args[1]);
    var partition = new TopicPartition(args[2], 0);
    if (args[0].equals("produce")) produce(settings, partition);
    else consume(settings, partition);
  }

  private static void produce(Map<String, Object> settings, TopicPartition to) throws IOException {
    var input = new BufferedReader(new InputStreamReader(System.in));
    try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
      for (String line; (line = input.readLine()) != null; ) {
        producer.send(new ProducerRecord<>(to.topic(), to.partition(), null, line), (metadata, error) -> {
          if (error == null) return;
          error.printStackTrace();
          Runtime.getRuntime().halt(1);
        });
      }
    }
  }

  private static void consume(Map<String, Object> settings, TopicPartition from) {
    try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      consumer.assign(List.of(from));
      consumer.seek(from, 0);
      while (true) {
        for (var record : consumer.poll(Duration.ofSeconds(1))) System.out.println(record.value());
      }
    }
  }
}
