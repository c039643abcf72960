package dev.rowferry.proto.yaml;

import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.Place;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * A node of a YAML file, read as the type that its key calls for. Text is taken as it is spelled,
 * so {@code 0123} and {@code no} stay what they are.
 */
public final class Value {
  private final Node node;
  private final String file;
  private final String label;
  private final Node key;

  Value(Node node, String file, String label) {
    this(node, file, label, node);
  }

  private Value(Node node, String file, String label, Node key) {
    this.node = node;
    this.file = file;
    this.label = label;
    this.key = key;
  }

  Node node() {
    return node;
  }

  /** Where its key is, or the value itself if it has none. */
  public Place place() {
    return new Place(file, key.getStartMark().map(mark -> mark.getLine() + 1).orElse(1));
  }

  /** An error whose problem is this value's key followed by the predicate. */
  public InvalidInput invalid(String predicate, String remedy) {
    return place().invalid(label + " " + predicate, remedy);
  }

  public boolean isMap() {
    return node instanceof MappingNode;
  }

  public boolean isList() {
    return node instanceof SequenceNode;
  }

  /** Whether nothing follows the key. */
  public boolean isEmpty() {
    return node instanceof ScalarNode scalar && scalar.isPlain() && scalar.getValue().isEmpty();
  }

  public boolean isNull() {
    return isEmpty()
        || (node instanceof ScalarNode scalar
            && scalar.isPlain()
            && scalar.getValue().matches("~|null|Null|NULL"));
  }

  /** The text, which may be blank if it is quoted. */
  public String literal() {
    if (!(node instanceof ScalarNode scalar)) {
      throw invalid(
          "must be one value, not a " + (isMap() ? "map" : "list"),
          "If it is text that holds a brace, a bracket or `: `, put quotes around it");
    }
    if (isEmpty()) {
      throw invalid("has no value", "Give it one, or remove it");
    }
    return scalar.getValue();
  }

  public String text() {
    if (literal().isBlank()) {
      throw invalid("has no value", "Give it one, or remove it");
    }
    return literal().strip();
  }

  public boolean flag() {
    return switch (text().toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw invalid("is neither true nor false", "Write `true` or `false`");
    };
  }

  public long count(long least, long most) {
    String digits = text().replace("_", "");
    long count = digits.matches("[0-9]{1,18}") ? Long.parseLong(digits) : -1;
    if (count < least || count > most) {
      throw invalid(
          "is out of range",
          "Give a whole number "
              + (most == Long.MAX_VALUE
                  ? "of " + least + " or more"
                  : "from " + least + " to " + most));
    }
    return count;
  }

  public <E extends Enum<E>> E choice(Class<E> type) {
    String word = text().toLowerCase(Locale.ROOT).replace('-', '_');
    List<String> words = Form.Choice.of(type.getEnumConstants()).words();
    if (!words.contains(word)) {
      throw invalid("cannot be `" + text() + "`", "Choose from: " + String.join(", ", words));
    }
    return type.getEnumConstants()[words.indexOf(word)];
  }

  /** The text through a parser, whose refusal gains this place. */
  public <T> T parse(Function<String, T> parser) {
    String text = text();
    try {
      return parser.apply(text);
    } catch (InvalidInput e) {
      throw place().invalid(e.problem(), e.remedy());
    }
  }

  /** The items of a list, or this value alone. */
  public List<Value> items() {
    return node instanceof SequenceNode list
        ? list.getValue().stream().map(item -> new Value(item, file, label)).toList()
        : List.of(this);
  }

  public List<String> texts() {
    return items().stream().map(Value::text).toList();
  }

  /** The entries of a map in their order, with those that {@code <<} merges in. */
  public Map<String, Value> entries() {
    if (!(node instanceof MappingNode map)) {
      throw invalid(
          isEmpty() ? "has no value" : "must be a map",
          "Put `key: value` lines under it, indented");
    }
    Map<String, Value> entries = new LinkedHashMap<>();
    List<Value> merged = new ArrayList<>();
    for (NodeTuple tuple : map.getValue()) {
      Value keyValue = new Value(tuple.getKeyNode(), file, "a key");
      String name = keyValue.literal();
      Value value = new Value(tuple.getValueNode(), file, "`" + name + "`", tuple.getKeyNode());
      if (map.getFlowStyle() == FlowStyle.FLOW
          && value.isEmpty()
          && !entries.isEmpty()
          && isBare(tuple)) {
        throw keyValue
            .place()
            .invalid(
                "a comma inside braces ends a value, and what follows is not `key: value`",
                "Put quotes around a value that holds a comma");
      }
      if (name.equals("<<")) {
        merged.addAll(value.items());
        continue;
      }
      Value earlier = entries.put(name, value);
      if (earlier != null) {
        throw value.invalid("is also on line " + earlier.place().line(), "Keep one of them");
      }
    }
    merged.forEach(other -> other.entries().forEach(entries::putIfAbsent));
    return entries;
  }

  /** Whether a key with no value also has no colon. */
  private static boolean isBare(NodeTuple tuple) {
    Mark value = tuple.getValueNode().getStartMark().orElseThrow();
    return value.getPointer() == 0 || value.getBuffer()[value.getPointer() - 1] != ':';
  }

  public <T> Map<String, T> entries(Function<Value, T> reader) {
    Map<String, T> read = new LinkedHashMap<>();
    entries().forEach((name, value) -> read.put(name, reader.apply(value)));
    return read;
  }

  /** The entries of a map that may hold only the section's keys. */
  public Fields fields(Form.Section section) {
    return new Fields(this, section, entries());
  }

  /** As {@link #fields}, where nothing at all means no keys. */
  public Fields optionalFields(Form.Section section) {
    return isNull() ? noFields(section) : fields(section);
  }

  /** A section with nothing set, at this place. */
  public Fields noFields(Form.Section section) {
    return new Fields(this, section, Map.of());
  }

  /** This value as shorthand for a section in which it is the only key. */
  public Fields asField(String name, Form.Section section) {
    return new Fields(this, section, Map.of(name, this));
  }

  /** Every piece of text at or below this value. */
  public Stream<Value> scalars() {
    if (isMap()) {
      return entries().values().stream().flatMap(Value::scalars);
    }
    return isList()
        ? items().stream().flatMap(Value::scalars)
        : Stream.of(this).filter(value -> !value.isEmpty());
  }
}
