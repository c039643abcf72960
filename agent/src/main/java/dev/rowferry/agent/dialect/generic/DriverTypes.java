package dev.rowferry.agent.dialect.generic;

import dev.rowferry.agent.dialect.Jdbc;
import dev.rowferry.agent.dialect.NativeType;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.row.LogicalType;
import java.sql.DatabaseMetaData;
import java.sql.JDBCType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** The types that a driver says its database has. */
final class DriverTypes extends StandardTypes {
  /** A row of {@link DatabaseMetaData#getTypeInfo}; {@code sized} if it takes arguments. */
  record Offered(String name, int jdbcType, long maxSize, int maxScale, boolean sized) {}

  private static final int KEY_LENGTH = 500;

  private final List<Offered> offered;

  DriverTypes(List<Offered> offered) {
    this.offered = offered;
  }

  static DriverTypes of(DatabaseMetaData database) throws SQLException {
    try (ResultSet types = database.getTypeInfo()) {
      return new DriverTypes(
          Jdbc.map(
              types,
              row ->
                  new Offered(
                      row.getString("TYPE_NAME").replaceFirst(" ?\\(\\)", ""),
                      row.getInt("DATA_TYPE"),
                      row.getLong("PRECISION"),
                      row.getInt("MAXIMUM_SCALE"),
                      !Objects.requireNonNullElse(row.getString("CREATE_PARAMS"), "").isBlank())));
    }
  }

  private Optional<Offered> named(String name) {
    return offered.stream().filter(type -> type.name().equalsIgnoreCase(name)).findFirst();
  }

  @Override
  protected Optional<LogicalType> known(NativeType type) {
    Optional<Offered> own = named(type.name());
    // A time that takes no argument has all the digits that it can have.
    NativeType sized =
        own.filter(found -> !found.sized() && found.jdbcType() == Types.TIMESTAMP)
            .map(found -> new NativeType(type.name(), found.maxScale(), 0))
            .orElse(type);
    return super.known(sized)
        .or(() -> own.map(found -> standard(standardName(found.jdbcType()), sized)));
  }

  private static String standardName(int jdbcType) {
    return switch (jdbcType) {
      case Types.BIT -> "boolean";
      case Types.LONGVARCHAR, Types.LONGNVARCHAR -> "clob";
      case Types.LONGVARBINARY -> "blob";
      default ->
          Arrays.stream(JDBCType.values())
              .filter(type -> type.getVendorTypeNumber() == jdbcType)
              .map(type -> type.name().toLowerCase(Locale.ROOT))
              .findFirst()
              .orElse("");
    };
  }

  @Override
  protected String sized(String name, String arguments) {
    return named(name).map(Offered::sized).orElse(true) ? super.sized(name, arguments) : name;
  }

  @Override
  protected String declare(LogicalType type, Use use) {
    int size = type.size();
    return switch (type.kind()) {
      case BOOLEAN ->
          plain(Types.BOOLEAN, Types.BIT).orElseGet(() -> declare(LogicalType.integer(2), use));
      case INTEGER ->
          plain(
                  size <= Short.SIZE
                      ? Types.SMALLINT
                      : size <= Integer.SIZE ? Types.INTEGER : Types.BIGINT)
              .orElseGet(() -> declare(LogicalType.decimal(19, 0), use));
      case DECIMAL ->
          fitting(size, size + "," + type.scale(), Types.DECIMAL, Types.NUMERIC)
              .orElseGet(() -> declare(digitsOf(type), use));
      case FLOAT32 -> plain(Types.REAL).orElseGet(() -> declare(LogicalType.FLOAT64, use));
      case FLOAT64 -> plain(Types.DOUBLE, Types.FLOAT).orElseGet(() -> text(use));
      // Lengths may count UTF-16 units, of which a character can take two.
      case TEXT, CHAR, JSON -> {
        long units = size == 0 && use == Use.KEY ? KEY_LENGTH : 2L * size;
        yield fitting(units, String.valueOf(units), Types.NVARCHAR, Types.VARCHAR)
            .or(() -> plain(Types.NCLOB, Types.CLOB, Types.LONGNVARCHAR, Types.LONGVARCHAR))
            .orElseGet(() -> widest(Types.VARCHAR));
      }
      case BINARY, FIXED_BINARY -> {
        int bytes = size == 0 && use == Use.KEY ? KEY_LENGTH : size;
        yield fitting(bytes, String.valueOf(bytes), Types.VARBINARY)
            .or(() -> plain(Types.BLOB, Types.LONGVARBINARY))
            .orElseGet(() -> widest(Types.VARBINARY));
      }
      case UUID -> declare(UUID_TEXT, use);
      case DURATION -> declare(DURATION_TEXT, use);
      case DATE -> plain(Types.DATE).orElseGet(() -> text(use));
      case TIME -> time(type, Types.TIME).orElseGet(() -> text(use));
      case TIMESTAMP -> time(type, Types.TIMESTAMP).orElseGet(() -> text(use));
      case INSTANT, OFFSET_TIMESTAMP ->
          time(type, Types.TIMESTAMP_WITH_TIMEZONE).orElseGet(() -> text(use));
    };
  }

  /** Text that holds any number or time. */
  private String text(Use use) {
    return declare(LogicalType.text(40), use);
  }

  /** Drivers list the types of each kind with the closest first. */
  private Stream<Offered> ofKinds(int... jdbcTypes) {
    return Arrays.stream(jdbcTypes)
        .boxed()
        .flatMap(kind -> offered.stream().filter(type -> type.jdbcType() == kind).limit(1));
  }

  private Optional<String> plain(int... jdbcTypes) {
    return ofKinds(jdbcTypes).map(Offered::name).findFirst();
  }

  private Optional<String> fitting(long size, String arguments, int... jdbcTypes) {
    return ofKinds(jdbcTypes)
        .filter(type -> size > 0 && size <= type.maxSize())
        .map(type -> sized(type.name(), arguments))
        .findFirst();
  }

  private Optional<String> time(LogicalType wanted, int jdbcType) {
    return ofKinds(jdbcType)
        .filter(type -> wanted.scale() <= type.maxScale())
        .map(type -> sized(type.name(), String.valueOf(wanted.scale())))
        .findFirst();
  }

  private String widest(int jdbcType) {
    return ofKinds(jdbcType)
        .map(type -> sized(type.name(), String.valueOf(type.maxSize())))
        .findFirst()
        .orElseThrow(
            () ->
                new Failure(
                    "The driver lists no type for " + JDBCType.valueOf(jdbcType) + " values",
                    "Create the table yourself, or drop such columns from the job"));
  }
}
