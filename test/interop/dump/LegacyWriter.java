import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.MemoryRecords;

/** Writes one segment with formats 0, 1 and 2 in every codec that each has, under both kinds of timestamp. */
public class LegacyWriter {
  public static void main(String[] args) throws Exception {
    long offset = 0;
    try (var file = FileChannel.open(Path.of(args[0]), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      for (byte magic = 0; magic <= 2; magic++) {
        for (var codec : List.of("none", "gzip", "snappy", "lz4", "zstd")) {
          if (magic < 2 && codec.equals("zstd")) continue;
          for (var type : List.of(TimestampType.CREATE_TIME, TimestampType.LOG_APPEND_TIME)) {
            long appendTime = type == TimestampType.CREATE_TIME ? -1 : 1_500_000_000_000L;
            var builder = MemoryRecords.builder(
                ByteBuffer.allocate(1024), magic, Compression.of(codec).build(), type, offset, appendTime);
            // Compaction leaves such holes.
            for (int delta : new int[] {0, 1, 4, 5}) {
              // The last spans several blocks of every codec.
              var value = delta == 1 ? null : bytes("é " + (offset + delta) + " " + "~".repeat(delta == 5 ? 70_000 : 0));
              var key = delta == 4 ? null : bytes(magic + "-" + codec);
              builder.appendWithOffset(offset + delta, 1_400_000_000_000L + offset + delta, key, value);
            }
            builder.build().writeFullyTo(file);
            offset += 10;
          }
        }
      }
    }
  }

  private static byte[] bytes(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }
}
