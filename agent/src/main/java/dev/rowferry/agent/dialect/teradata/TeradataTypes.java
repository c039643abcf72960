package dev.rowferry.agent.dialect.teradata;

import dev.rowferry.agent.dialect.Limits;
import dev.rowferry.agent.dialect.NativeType;
import dev.rowferry.agent.dialect.generic.StandardTypes;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.LogicalType;
import java.util.Optional;
import java.util.UUID;

final class TeradataTypes extends StandardTypes {
  /** The default set depends on the user, and the default comparison ignores case. */
  private static final String UNICODE = " CHARACTER SET UNICODE";

  private static final String EXACT = UNICODE + " CASESPECIFIC";
  private static final int MAX_DIGITS = 38;
  private static final int MAX_SECOND_DIGITS = 6;
  private static final int MAX_UNITS = 32_000;
  private static final int KEY_LENGTH = 1000;

  @Override
  protected Optional<LogicalType> known(NativeType type) {
    String name = type.name().replaceFirst(" character set .*", "");
    return Optional.ofNullable(
        switch (name) {
          case "byteint" -> LogicalType.integer(8);
          case "real" -> LogicalType.FLOAT64;
          case "byte" -> standard("binary", type);
          case "varbyte" -> standard("varbinary", type);
          case "time" -> temporal(LogicalType.Kind.TIME, type.sizeOr(MAX_SECOND_DIGITS));
          default -> standard(name, type);
        });
  }

  @Override
  protected String sized(String name, String arguments) {
    return super.sized(name, arguments) + (name.endsWith("CHAR") ? EXACT : "");
  }

  @Override
  protected String declare(LogicalType type, Use use) {
    int size = type.size();
    int digits = Math.min(type.scale(), MAX_SECOND_DIGITS);
    return switch (type.kind()) {
      case BOOLEAN -> "BYTEINT";
      case INTEGER -> size <= Short.SIZE ? "SMALLINT" : size <= Integer.SIZE ? "INTEGER" : "BIGINT";
      case DECIMAL ->
          size == LogicalType.UNBOUNDED
              ? "NUMBER"
              : size <= MAX_DIGITS
                  ? "DECIMAL(" + size + "," + type.scale() + ")"
                  : declare(digitsOf(type), use);
      case FLOAT32, FLOAT64 -> "FLOAT";
      // The length counts UTF-16 units, and a character may take two.
      case TEXT, CHAR, JSON ->
          size > 0 && size <= MAX_UNITS / 2
              ? sized("VARCHAR", String.valueOf(2 * size))
              : use == Use.KEY ? declare(LogicalType.text(KEY_LENGTH), use) : "CLOB" + UNICODE;
      case BINARY, FIXED_BINARY ->
          size > 0 && size <= MAX_UNITS
              ? "VARBYTE(" + size + ")"
              : use == Use.KEY ? "VARBYTE(" + KEY_LENGTH + ")" : "BLOB";
      case UUID -> declare(UUID_TEXT, use);
      case DATE -> "DATE";
      case TIME -> "TIME(" + digits + ")";
      case TIMESTAMP -> "TIMESTAMP(" + digits + ")";
      case INSTANT, OFFSET_TIMESTAMP -> "TIMESTAMP(" + digits + ") WITH TIME ZONE";
      case DURATION -> declare(DURATION_TEXT, use);
    };
  }

  @Override
  public Limits limits(Column column) {
    return column.type().equals(LogicalType.DECIMAL)
        ? super.limits(column).and(Limits.Check.significantDigits(MAX_DIGITS))
        : super.limits(column);
  }
}
