package dev.rowferry.agent.shape.document;

import dev.rowferry.store.row.LogicalType;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A place in the documents' trees, and what has been seen there. Its type only ever widens. */
final class Field {
  private static final Pattern PLAIN_NUMBER =
      Pattern.compile("(?!-0(\\.0+)?$)-?(0|[1-9]\\d{0,99})(\\.\\d{1,100})?");
  private static final int LONG_DIGITS = 19;
  private static final int MOST_DIGITS = 1000;

  /** What a field's own values have been, from the narrowest to the widest. */
  enum Holds {
    NOTHING,
    NULLS,
    BOOLEANS,
    INTEGERS,
    DECIMALS,
    TEXTS,
    ARRAYS
  }

  /** Whether the values say what they are, or are all text that may spell a number. */
  enum Typing {
    DECLARED,
    SPELLED
  }

  private final Map<String, Field> children = new LinkedHashMap<>();
  private Holds holds = Holds.NOTHING;
  private int wholeDigits = LONG_DIGITS;
  private int scale;

  Map<String, Field> children() {
    return children;
  }

  Holds holds() {
    return holds;
  }

  boolean isColumn() {
    return holds != Holds.NOTHING && (holds != Holds.NULLS || children.isEmpty());
  }

  /** Takes in a value, and returns how many fields that added. */
  int see(@Nullable Object value, Typing typing) {
    int added = 0;
    if (holds == Holds.ARRAYS) {
      return added;
    } else if (value instanceof List) {
      holds = Holds.ARRAYS;
      children.clear();
    } else if (value instanceof Map<?, ?> object) {
      for (Map.Entry<?, ?> entry : object.entrySet()) {
        String name = entry.getKey().toString();
        if (typing == Typing.SPELLED && name.equals(XmlDocuments.OWN_TEXT)) {
          see(entry.getValue(), typing);
        } else {
          added += children.containsKey(name) ? 0 : 1;
          added +=
              children.computeIfAbsent(name, unused -> new Field()).see(entry.getValue(), typing);
        }
      }
    } else {
      widen(
          kindOf(typing == Typing.SPELLED && value instanceof String text ? spelled(text) : value));
    }
    return added;
  }

  static Object spelled(String text) {
    if (text.equals("true") || text.equals("false")) {
      return Boolean.valueOf(text);
    }
    return PLAIN_NUMBER.matcher(text).matches() ? new BigDecimal(text) : text;
  }

  private Holds kindOf(@Nullable Object value) {
    if (value instanceof BigDecimal number) {
      wholeDigits = Math.max(wholeDigits, number.precision() - number.scale());
      scale = Math.max(scale, number.scale());
      return number.scale() <= 0 && number.toBigInteger().bitLength() < Long.SIZE
          ? Holds.INTEGERS
          : Holds.DECIMALS;
    }
    return value == null ? Holds.NULLS : value instanceof Boolean ? Holds.BOOLEANS : Holds.TEXTS;
  }

  private void widen(Holds other) {
    boolean clash = holds != other && (holds == Holds.BOOLEANS || other == Holds.BOOLEANS);
    Holds wider = holds.compareTo(other) > 0 ? holds : other;
    holds = clash && wider != Holds.BOOLEANS ? Holds.TEXTS : wider;
  }

  LogicalType type() {
    return switch (holds) {
      case BOOLEANS -> LogicalType.BOOLEAN;
      case INTEGERS -> LogicalType.INT64;
      case DECIMALS ->
          wholeDigits + scale > MOST_DIGITS
              ? LogicalType.DECIMAL
              : LogicalType.decimal(wholeDigits + scale, scale);
      case ARRAYS -> LogicalType.JSON;
      case NOTHING, NULLS, TEXTS -> LogicalType.TEXT;
    };
  }

  /** As a tree. A column that has had only NULLs was sent as text, so it is saved as text. */
  List<Object> save() {
    Map<String, Object> saved = new LinkedHashMap<>();
    children.forEach((name, child) -> saved.put(name, child.save()));
    return List.of(
        (isColumn() && holds == Holds.NULLS ? Holds.TEXTS : holds).name(),
        wholeDigits,
        scale,
        saved);
  }

  void restore(List<?> saved) {
    holds = Holds.valueOf((String) saved.get(0));
    wholeDigits = ((BigDecimal) saved.get(1)).intValue();
    scale = ((BigDecimal) saved.get(2)).intValue();
    ((Map<?, ?>) saved.get(3))
        .forEach(
            (name, child) ->
                children
                    .computeIfAbsent(name.toString(), unused -> new Field())
                    .restore((List<?>) child));
  }
}
