import java.util.List;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.kafka.KafkaAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.config.TopicBuilder;
import org.springframework.kafka.core.KafkaTemplate;

/** Two Spring Boot applications: one declares a topic and produces, and the other listens. */
public class SpringDriver {
  @ImportAutoConfiguration(KafkaAutoConfiguration.class)
  static class Producing {
    @Bean
    NewTopic topic(@Value("${topic}") String name, @Value("${partitions}") int partitions) {
      return TopicBuilder.name(name).partitions(partitions).build();
    }
  }

  @ImportAutoConfiguration(KafkaAutoConfiguration.class)
  static class Listening {
    @KafkaListener(topics = "${topic}", groupId = "${group}")
    void listen(ConsumerRecord<String, String> record) {
      Lines.print(record);
    }
  }

  private static String bootstrap;
  private static KafkaTemplate<String, String> template;
  private static ConfigurableApplicationContext listening;

  public static void main(String[] args) throws Exception {
    bootstrap = args[0];
    Lines.serve(SpringDriver::run);
  }

  @SuppressWarnings("unchecked")
  private static void run(String command, List<String> args) throws Exception {
    switch (command) {
      case "create" ->
        template = start(Producing.class, "topic=" + args.get(0), "partitions=" + args.get(1)).getBean(KafkaTemplate.class);
      case "produce" -> {
        var sent = args.stream().skip(1).map(value -> template.send(args.get(0), value, value)).toList();
        for (var acknowledgement : sent) acknowledgement.get();
      }
      case "join" -> listening = start(Listening.class, "group=" + args.get(0), "topic=" + args.get(1));
      case "leave" -> listening.close();
      default -> throw new UnsupportedOperationException(command);
    }
  }

  private static ConfigurableApplicationContext start(Class<?> application, String... properties) {
    return new SpringApplicationBuilder(application)
        .properties("spring.kafka.bootstrap-servers=" + bootstrap, "spring.kafka.consumer.auto-offset-reset=earliest")
        .properties("spring.main.banner-mode=off", "logging.level.root=warn")
        .properties(properties)
        .run();
  }
}
