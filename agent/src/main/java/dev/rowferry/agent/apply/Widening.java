package dev.rowferry.agent.apply;

import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.LogicalType.Kind;

/** Finds a type for the values that a column has and those that are to come. */
final class Widening {
  private static final int MAX_DIGITS = 1000;

  private Widening() {}

  /** The old type where it is wide enough, or where nothing holds both. */
  static LogicalType of(LogicalType old, LogicalType next) {
    Kind kind = old.kind();
    if (old.equals(next)) {
      return old;
    }
    if (old.isText() && next.isText()) {
      // Padding would change values that vary in length, and a document is text without a bound.
      Kind both = kind == next.kind() ? kind : Kind.TEXT;
      int size = larger(old, next);
      return kind == Kind.TEXT && size == old.size() ? old : new LogicalType(both, size, 0);
    }
    if (old.isBinary() && next.isBinary()) {
      return LogicalType.binary(larger(old, next));
    }
    if (kind == Kind.INTEGER && next.kind() == Kind.INTEGER) {
      return old.size() > next.size() ? old : next;
    }
    if (isExact(old) && isExact(next)) {
      return exact(old, next);
    }
    if (next.kind() == Kind.FLOAT64
        && (kind == Kind.FLOAT32 || (kind == Kind.INTEGER && old.size() <= 53))) {
      return next;
    }
    if (kind == next.kind()) {
      return old.scale() > next.scale() ? old : next;
    }
    if (kind == Kind.DATE && next.kind() == Kind.TIMESTAMP) {
      return next;
    }
    if (next.isText() && next.kind() != Kind.JSON && !old.isBinary()) {
      return LogicalType.text(
          next.size() == LogicalType.UNBOUNDED ? 0 : Math.max(next.size(), characters(old)));
    }
    return old.isText() && old.size() != LogicalType.UNBOUNDED && !next.isBinary()
        ? of(old, LogicalType.text(characters(next)))
        : old;
  }

  private static int larger(LogicalType old, LogicalType next) {
    return old.size() == LogicalType.UNBOUNDED || next.size() == LogicalType.UNBOUNDED
        ? LogicalType.UNBOUNDED
        : Math.max(old.size(), next.size());
  }

  private static boolean isExact(LogicalType type) {
    return type.kind() == Kind.INTEGER || type.kind() == Kind.DECIMAL;
  }

  private static LogicalType exact(LogicalType old, LogicalType next) {
    if (old.equals(LogicalType.DECIMAL) || next.equals(LogicalType.DECIMAL)) {
      return LogicalType.DECIMAL;
    }
    if (old.kind() == Kind.INTEGER && next.scale() == 0 && next.size() < wholeDigits(old)) {
      return old;
    }
    int scale = Math.max(old.scale(), next.scale());
    int digits = Math.max(wholeDigits(old), wholeDigits(next)) + scale;
    return digits > MAX_DIGITS ? LogicalType.DECIMAL : LogicalType.decimal(digits, scale);
  }

  private static int wholeDigits(LogicalType type) {
    return type.kind() == Kind.INTEGER
        ? Long.toUnsignedString(1L << (type.size() - 1)).length()
        : type.size() - type.scale();
  }

  /** The most that a value which is not text takes when it is written out. */
  private static int characters(LogicalType type) {
    if (type.equals(LogicalType.DECIMAL)) {
      return LogicalType.UNBOUNDED;
    }
    return isExact(type) ? wholeDigits(type) + type.scale() + 3 : 40;
  }
}
