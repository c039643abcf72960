package dev.rowferry.agent.apply;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.rowferry.agent.work.Fingerprint;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.TableSchema;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The source's columns as they were when a table was last written. Only what has changed since is
 * drift: a column that its owner made narrower than the source's is theirs to keep so.
 *
 * @param columns none before the first write
 */
record WrittenColumns(Map<String, Written> columns, List<String> key) {
  static final WrittenColumns NONE = new WrittenColumns(Map.of(), List.of());

  /**
   * One column.
   *
   * @param type a fingerprint of its logical and native types
   */
  record Written(String type, boolean nullable) {
    static Written of(Column column) {
      String type = Fingerprint.of(column.type().toString(), String.valueOf(column.nativeType()));
      return new Written(type.substring(0, 12), column.nullable());
    }
  }

  static WrittenColumns of(TableSchema schema) {
    Map<String, Written> columns = new LinkedHashMap<>();
    schema.columns().forEach(column -> columns.put(column.name(), Written.of(column)));
    return new WrittenColumns(columns, schema.key());
  }

  /** Each column as {@code name:type:nullable:place in the key}, with spaces between. */
  String text() {
    return columns.entrySet().stream()
        .map(
            column ->
                String.join(
                    ":",
                    URLEncoder.encode(column.getKey(), UTF_8),
                    column.getValue().type(),
                    column.getValue().nullable() ? "1" : "0",
                    Integer.toString(key.indexOf(column.getKey()) + 1)))
        .collect(joining(" "));
  }

  static WrittenColumns parse(String text) {
    Map<String, Written> columns = new LinkedHashMap<>();
    Map<Integer, String> key = new TreeMap<>();
    for (String column : text.isEmpty() ? new String[0] : text.split(" ", -1)) {
      String[] parts = column.split(":", -1);
      String name = URLDecoder.decode(parts[0], UTF_8);
      columns.put(name, new Written(parts[1], parts[2].equals("1")));
      key.put(Integer.valueOf(parts[3]), name);
    }
    key.remove(0);
    return new WrittenColumns(columns, List.copyOf(key.values()));
  }
}
