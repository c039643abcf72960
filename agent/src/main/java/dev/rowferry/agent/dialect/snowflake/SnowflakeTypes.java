package dev.rowferry.agent.dialect.snowflake;

import dev.rowferry.agent.dialect.NativeType;
import dev.rowferry.agent.dialect.generic.StandardTypes;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.LogicalType.Kind;
import dev.rowferry.store.row.Temporals;
import java.util.Optional;
import java.util.UUID;

final class SnowflakeTypes extends StandardTypes {
  private static final int MAX_DIGITS = 38;
  private static final int MAX_SCALE = 37;
  private static final int MAX_LENGTH = 8 << 20;

  @Override
  protected Optional<LogicalType> known(NativeType type) {
    int digits = type.sizeOr(Temporals.MAX_DIGITS);
    // The driver spells them without the underscore.
    return switch (type.name().replace("_", "")) {
      case "timestampntz" -> Optional.of(temporal(Kind.TIMESTAMP, digits));
      case "timestampltz" -> Optional.of(temporal(Kind.INSTANT, digits));
      case "timestamptz" -> Optional.of(temporal(Kind.OFFSET_TIMESTAMP, digits));
      case "binary" -> Optional.of(LogicalType.binary(type.sizeOr(LogicalType.UNBOUNDED)));
      default -> super.known(type);
    };
  }

  @Override
  protected boolean countsUtf16Units() {
    return false;
  }

  @Override
  protected String declare(LogicalType type, Use use) {
    int size = type.size();
    String length = size == LogicalType.UNBOUNDED || size > MAX_LENGTH ? "" : "(" + size + ")";
    return switch (type.kind()) {
      case BOOLEAN -> "BOOLEAN";
      case INTEGER -> "NUMBER(19,0)";
      case DECIMAL ->
          size > 0 && size <= MAX_DIGITS && type.scale() <= MAX_SCALE
              ? "NUMBER(" + size + "," + type.scale() + ")"
              : declare(digitsOf(type), use);
      case FLOAT32, FLOAT64 -> "DOUBLE";
      // VARIANT would reorder a document's members.
      case TEXT, CHAR, JSON -> "VARCHAR" + length;
      case BINARY, FIXED_BINARY -> "BINARY" + length;
      case UUID -> declare(UUID_TEXT, use);
      case DATE -> "DATE";
      case TIME -> "TIME(" + type.scale() + ")";
      case TIMESTAMP -> "TIMESTAMP_NTZ(" + type.scale() + ")";
      case INSTANT, OFFSET_TIMESTAMP -> "TIMESTAMP_TZ(" + type.scale() + ")";
      case DURATION -> declare(DURATION_TEXT, use);
    };
  }
}
