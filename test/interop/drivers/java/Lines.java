import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** This end of the protocol in line-protocol.ts. */
class Lines {
  interface Commands {
    void run(String command, List<String> args) throws Exception;
  }

  private static final PrintStream OUTPUT = System.out;

  static void serve(Commands commands) throws IOException {
    // Spring logs to standard output.
    System.setOut(System.err);
    var input = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = input.readLine()) != null; ) {
      var words = List.of(line.split(" "));
      try {
        commands.run(words.get(0), words.subList(1, words.size()));
        print("ok");
      } catch (Exception error) {
        print("error", error);
      }
    }
    System.exit(0);
  }

  static void print(String line) {
    OUTPUT.println(line);
  }

  static void print(ConsumerRecord<String, String> record) {
    print("record " + record.partition() + " " + record.offset() + " " + record.value());
  }

  static void print(String kind, Throwable error) {
    error.printStackTrace();
    var line = new StringBuilder(kind);
    for (var cause = error; cause != null; cause = cause.getCause()) line.append(' ').append(cause);
    print(line.toString().replace('\n', ' '));
  }
}
