import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import org.apache.kafka.common.utils.internals.Exit;

/** Runs the main method of one of Kafka's tools for each line of JSON, so that one JVM serves a whole suite. */
public class KafkaTools {
  record Request(String mainClass, String[] args) {}

  record Outcome(int exitCode, String stdout, String stderr) {}

  static class Exited extends Error {}

  public static void main(String[] args) throws Exception {
    var json = new ObjectMapper();
    var replies = System.out;
    var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = input.readLine()) != null; ) {
      replies.writeBytes(json.writeValueAsBytes(Map.of("result", run(json.readValue(line, Request.class)))));
      replies.println();
    }
    System.exit(0);
  }

  private static Outcome run(Request request) throws ReflectiveOperationException {
    var stdout = new ByteArrayOutputStream();
    var stderr = new ByteArrayOutputStream();
    var ownStderr = System.err;
    System.setOut(new PrintStream(stdout, true));
    System.setErr(new PrintStream(stderr, true));
    var outcome = new CompletableFuture<Outcome>();
    // Only the first exit counts: a tool may catch what stands for it, complain, and exit again.
    IntConsumer finish = code -> outcome.complete(new Outcome(code, stdout.toString(), stderr.toString()));
    Exit.setExitProcedure((code, message) -> {
      finish.accept(code);
      throw new Exited();
    });
    try {
      Class.forName(request.mainClass()).getMethod("main", String[].class).invoke(null, (Object) request.args());
      finish.accept(0);
    } catch (InvocationTargetException thrown) {
      if (!outcome.isDone()) throw thrown;
    } finally {
      System.setErr(ownStderr);
    }
    return outcome.join();
  }
}
