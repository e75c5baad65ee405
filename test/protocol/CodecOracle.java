import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.protocol.Message;
import org.apache.kafka.common.protocol.MessageUtil;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.utils.Utils;

/**
 * Asks Kafka's own codecs. The first line out holds its error codes and API names. Then each line in,
 * "NAME VERSION HEX", gets a line of JSON: the fields that Kafka reads from those bytes, the bytes that
 * it writes for those fields, and the bytes that it writes when no field is set.
 */
public class CodecOracle {
  private static final HexFormat HEX = HexFormat.of();
  private static final List<String> PACKAGES = List.of(
      "common.message",
      "common.metadata",
      "coordinator.group.generated",
      "coordinator.share.generated",
      "coordinator.transaction.generated",
      "raft.generated",
      "server.log.remote.metadata.storage.generated",
      "storage.internals.log.generated");

  public static void main(String[] args) throws Exception {
    var json = new ObjectMapper();
    var errorCodes = new LinkedHashMap<String, Short>();
    for (var error : Errors.values()) errorCodes.put(error.name(), error.code());
    var apiNames = new LinkedHashMap<Short, String>();
    for (var api : ApiKeys.values()) apiNames.put(api.id, api.name);
    System.out.println(json.writeValueAsString(Map.of("errorCodes", errorCodes, "apiNames", apiNames)));

    var input = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = input.readLine()) != null; ) {
      var words = line.split(" ", -1);
      Object answer;
      try {
        answer = answer(words[0], Short.parseShort(words[1]), HEX.parseHex(words[2]));
      } catch (RuntimeException error) {
        answer = Map.of("error", error.toString());
      }
      System.out.println(json.writeValueAsString(answer));
    }
  }

  private static Object answer(String name, short version, byte[] bytes) throws Exception {
    var message = create(name);
    message.read(new ByteBufferAccessor(ByteBuffer.wrap(bytes)), version);
    return Map.of(
        "fields", plain(message), "bytes", encode(message, version), "emptyBytes", encode(create(name), version));
  }

  private static Message create(String name) throws Exception {
    for (var packageName : PACKAGES) {
      for (var suffix : List.of("Data", "")) {
        try {
          var type = Class.forName("org.apache.kafka." + packageName + "." + name + suffix);
          return (Message) type.getConstructor().newInstance();
        } catch (ClassNotFoundException elsewhere) {
          continue;
        }
      }
    }
    throw new IllegalArgumentException("No class for " + name);
  }

  private static String encode(Message message, short version) {
    return HEX.formatHex(Utils.toArray(MessageUtil.toByteBufferAccessor(message, version).buffer()));
  }

  private static Object plain(Object value) throws Exception {
    if (value instanceof Double number) return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    if (value instanceof Number || value instanceof Uuid) return value.toString();
    if (value instanceof byte[] bytes) return HEX.formatHex(bytes);
    if (value instanceof ByteBuffer buffer) return plain(Utils.toArray(buffer));
    if (value instanceof MemoryRecords records) return plain(records.buffer());
    if (value instanceof Iterable<?> elements) {
      var list = new ArrayList<Object>();
      for (var element : elements) list.add(plain(element));
      return list;
    }
    if (!(value instanceof Message)) return value;
    var fields = new LinkedHashMap<String, Object>();
    for (Field field : value.getClass().getDeclaredFields()) {
      // The private ones are bookkeeping: unknown tags and the links of hashed collections.
      if (Modifier.isStatic(field.getModifiers()) || Modifier.isPrivate(field.getModifiers())) continue;
      field.setAccessible(true);
      fields.put(field.getName(), plain(field.get(value)));
    }
    return fields;
  }
}
