import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.cli.ConnectDistributed;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceConnector;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;

/** A connector that follows the lines of `file` into `topic`, and a worker that has it on its class path. */
public class LineSource extends SourceConnector {
  private Map<String, String> settings;

  public static void main(String[] args) {
    ConnectDistributed.main(args);
  }

  public String version() {
    return "1";
  }

  public ConfigDef config() {
    return new ConfigDef();
  }

  public void start(Map<String, String> settings) {
    this.settings = settings;
  }

  public void stop() {}

  public Class<? extends Task> taskClass() {
    return Follower.class;
  }

  public List<Map<String, String>> taskConfigs(int maxTasks) {
    return List.of(settings);
  }

  public static class Follower extends SourceTask {
    private static final Map<String, String> SOURCE = Map.of("source", "file");

    private Map<String, String> settings;
    private int linesRead;

    public String version() {
      return "1";
    }

    public void start(Map<String, String> settings) {
      this.settings = settings;
      var stored = context.offsetStorageReader().offset(SOURCE);
      linesRead = stored == null ? 0 : ((Number) stored.get("lines")).intValue();
    }

    public void stop() {}

    public List<SourceRecord> poll() throws InterruptedException {
      Thread.sleep(50);
      var records = new ArrayList<SourceRecord>();
      try {
        for (var lines = Files.readAllLines(Path.of(settings.get("file"))); linesRead < lines.size(); ) {
          var line = lines.get(linesRead++);
          records.add(new SourceRecord(SOURCE, Map.of("lines", linesRead), settings.get("topic"), Schema.STRING_SCHEMA, line));
        }
      } catch (IOException error) {
        throw new UncheckedIOException(error);
      }
      return records;
    }
  }
}
