package dev.rowferry.proto.job;

import dev.rowferry.proto.yaml.Fields;
import dev.rowferry.proto.yaml.Form;
import dev.rowferry.proto.yaml.Value;
import java.nio.charset.Charset;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads what source and target tables have in common. */
final class TableParser {
  private TableParser() {}

  /** Each table's options by name, from a map, or from a list of names and maps. */
  static Map<String, Fields> tables(Value value, Form.Section section) {
    Map<String, Fields> tables = new LinkedHashMap<>();
    for (Value item : value.items()) {
      Map<String, Fields> named =
          item.isMap()
              ? item.entries(options -> options.optionalFields(section))
              : Map.of(item.text(), item.noFields(section));
      named.forEach(
          (name, options) -> {
            if (tables.put(name, options) != null) {
              throw item.invalid("names `" + name + "` twice", "Keep one of them");
            }
          });
    }
    return tables;
  }

  /** Names that narrow a job, where an empty list would silently mean all. */
  static List<String> someNames(Value value) {
    if (value.texts().isEmpty()) {
      throw value.invalid("is empty", "List at least one name, or remove the key");
    }
    return value.texts();
  }

  /** A table's shaping over its target's. Masks, drops and checks add up, so none is lost. */
  static Shaping shaping(Fields table, Shaping base) {
    Map<String, String> rename =
        merge(base.rename(), table.get("rename", value -> value.entries(Value::text), Map.of()));
    if (new HashSet<>(rename.values()).size() < rename.size()) {
      throw table
          .require("rename")
          .invalid("gives two columns one name", "Make the new names distinct");
    }
    return new Shaping(
        table.get("filter").map(TableParser::expression).orElse(base.filter()),
        merge(
            base.set(),
            table.get("set", value -> value.entries(TableParser::expression), Map.of())),
        rename,
        table.get("select", TableParser::someNames, base.select()),
        Stream.concat(base.drop().stream(), table.texts("drop").stream()).distinct().toList(),
        Stream.concat(
                base.check().stream(),
                table.get("check", Value::items, List.<Value>of()).stream()
                    .map(TableParser::expression))
            .toList(),
        table.get("limit").map(value -> value.count(0, Long.MAX_VALUE)).orElse(base.limit()));
  }

  static Expression expression(Value value) {
    return new Expression(value.text(), value.place());
  }

  static CsvOptions csv(Fields table, CsvOptions base) {
    if (!table.has("csv")) {
      return base;
    }
    Fields csv = table.require("csv").fields(JobKeys.CSV);
    return new CsvOptions(
        csv.get("delimiter").map(TableParser::delimiter).orElse(base.delimiter()),
        csv.get("header", Value::flag, base.header()),
        csv.get("encoding").map(TableParser::encoding).orElse(base.encoding()),
        csv.get("exact", Value::flag, base.exact()));
  }

  /** A name that, taken as a path, stays inside its connection's folder. */
  static String confined(Value value) {
    if (Pattern.compile("^[/\\\\]|^[A-Za-z]:[/\\\\]|(^|[/\\\\])\\.\\.([/\\\\]|$)")
        .matcher(value.text())
        .find()) {
      throw value.invalid("leaves its connection's folder", "Give a relative path without `..`");
    }
    return value.text();
  }

  static <T> Map<String, T> merge(Map<String, T> base, Map<String, T> over) {
    Map<String, T> merged = new LinkedHashMap<>(base);
    merged.putAll(over);
    return merged;
  }

  private static Character delimiter(Value value) {
    String text = value.literal().matches("(?i)tab|\\\\t") ? "\t" : value.literal();
    if (!text.matches("[^\"\r\n]") || text.length() != 1) {
      throw value.invalid(
          "must be one character, and not a quote or a line break",
          "Write it as \";\", \"|\" or `tab`");
    }
    return text.charAt(0);
  }

  private static Charset encoding(Value value) {
    try {
      return Charset.forName(value.text());
    } catch (IllegalArgumentException e) {
      throw value.invalid(
          "cannot be `" + value.text() + "`", "Give a name such as UTF-8, UTF-16 or windows-1252");
    }
  }
}
