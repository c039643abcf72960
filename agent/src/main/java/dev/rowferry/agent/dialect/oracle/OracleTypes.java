package dev.rowferry.agent.dialect.oracle;

import dev.rowferry.agent.dialect.Limits;
import dev.rowferry.agent.dialect.NativeType;
import dev.rowferry.agent.dialect.generic.StandardTypes;
import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.LogicalType.Kind;
import java.util.Optional;
import java.util.UUID;

final class OracleTypes extends StandardTypes {
  private static final int MAX_DIGITS = 38;

  /** VARCHAR2 holds 4,000 bytes, and a character takes up to four. */
  private static final int MAX_CHARACTERS = 1000;

  private static final int MAX_RAW_BYTES = 2000;

  @Override
  protected Optional<LogicalType> known(NativeType type) {
    // The length's unit, as in VARCHAR2(20 CHAR), keeps it from being parsed.
    NativeType bare = type.size() < 0 ? NativeType.parse(type.name().replace(" char)", ")")) : type;
    return switch (bare.name()) {
      case "varchar2", "nvarchar2" -> Optional.of(LogicalType.text(bare.sizeOr(0)));
      case "raw" -> Optional.of(LogicalType.binary(bare.sizeOr(0)));
      case "float" -> Optional.of(LogicalType.DECIMAL);
      case "binary_float" -> Optional.of(LogicalType.FLOAT32);
      case "binary_double" -> Optional.of(LogicalType.FLOAT64);
      case "date" -> Optional.of(temporal(Kind.TIMESTAMP, 0));
      default -> super.known(bare);
    };
  }

  // The driver's size is in characters, whichever unit the column was declared in.
  @Override
  protected String sized(String name, String arguments) {
    return super.sized(name, name.matches("VARCHAR2|CHAR") ? arguments + " CHAR" : arguments);
  }

  @Override
  protected boolean countsUtf16Units() {
    return false;
  }

  @Override
  protected String declare(LogicalType type, Use use) {
    int size = type.size();
    return switch (type.kind()) {
      case BOOLEAN -> "NUMBER(1)";
      case INTEGER ->
          "NUMBER(" + String.valueOf(Long.MAX_VALUE >> (Long.SIZE - size)).length() + ")";
      case DECIMAL ->
          size == LogicalType.UNBOUNDED
              ? "NUMBER"
              : size <= MAX_DIGITS
                  ? "NUMBER(" + size + "," + type.scale() + ")"
                  : declare(digitsOf(type), use);
      case FLOAT32 -> "BINARY_FLOAT";
      case FLOAT64 -> "BINARY_DOUBLE";
      case TEXT, CHAR, JSON ->
          size > 0 && size <= MAX_CHARACTERS
              ? "VARCHAR2(" + size + " CHAR)"
              : use == Use.KEY ? declare(LogicalType.text(MAX_CHARACTERS), use) : "CLOB";
      case BINARY, FIXED_BINARY ->
          size > 0 && size <= MAX_RAW_BYTES
              ? "RAW(" + size + ")"
              : use == Use.KEY ? "RAW(" + MAX_RAW_BYTES + ")" : "BLOB";
      case UUID -> declare(UUID_TEXT, use);
      case DATE -> "DATE";
      case TIMESTAMP -> "TIMESTAMP(" + type.scale() + ")";
      // A time with a zone cannot be part of a key, so there it is kept in UTC.
      case INSTANT, OFFSET_TIMESTAMP ->
          "TIMESTAMP(" + type.scale() + ")" + (use == Use.KEY ? "" : " WITH TIME ZONE");
      case TIME, DURATION -> declare(DURATION_TEXT, use);
    };
  }

  @Override
  public Limits limits(Column column) {
    Limits standard = super.limits(column);
    if (column.type().isText() || column.type().isBinary()) {
      return standard.and(
          (vector, row) -> {
            if (vector.length(row) == 0) {
              throw new BadValue("is empty, which Oracle would store as NULL");
            }
          });
    }
    return column.type().equals(LogicalType.DECIMAL)
        ? standard.and(Limits.Check.significantDigits(MAX_DIGITS))
        : standard;
  }
}
