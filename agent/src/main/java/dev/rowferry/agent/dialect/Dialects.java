package dev.rowferry.agent.dialect;

import dev.rowferry.agent.dialect.generic.GenericDialect;
import dev.rowferry.agent.dialect.mysql.MysqlDialect;
import dev.rowferry.agent.dialect.oracle.OracleDialect;
import dev.rowferry.agent.dialect.postgres.PostgresDialect;
import dev.rowferry.agent.dialect.snowflake.SnowflakeDialect;
import dev.rowferry.agent.dialect.sqlite.SqliteDialect;
import dev.rowferry.agent.dialect.sqlserver.SqlServerDialect;
import dev.rowferry.agent.dialect.teradata.TeradataDialect;
import dev.rowferry.proto.Names;
import dev.rowferry.proto.connection.DatabaseSpec;
import dev.rowferry.proto.failure.InvalidInput;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The engines, by the names that URLs and users call them. */
public final class Dialects {
  private static final List<String> NAMES =
      List.of(
          "mysql",
          "mariadb",
          "postgresql",
          "sqlserver",
          "sqlite",
          "oracle",
          "teradata",
          "snowflake");
  private static final Pattern SCHEME =
      Pattern.compile("(?i)(?:jdbc:(?:jtds:|microsoft:)?)?([a-z0-9]+):.*");

  private Dialects() {}

  public static Dialect named(String name) {
    return find(name)
        .orElseThrow(
            () ->
                new InvalidInput("There is no dialect `" + name + "`", Names.suggest(name, NAMES)));
  }

  public static Dialect of(DatabaseSpec spec) {
    Matcher scheme = SCHEME.matcher(spec.url());
    Optional<Dialect> known = scheme.matches() ? find(scheme.group(1)) : Optional.empty();
    if (known.isEmpty()) {
      return GenericDialect.of(spec);
    }
    // `driver` is not looked at, so that a class's old name does no harm.
    if (spec.driverJar() != null && !(known.get() instanceof GenericDialect)) {
      throw new InvalidInput(
          "The connection `%s` has a `driver_jar`, but Rowferry uses its own driver for %s"
              .formatted(spec.name(), known.get().engine()),
          "Remove `driver_jar`");
    }
    return known.get();
  }

  // A switch, so that only the drivers in use are loaded.
  private static Optional<Dialect> find(String name) {
    return Optional.ofNullable(
        switch (name.toLowerCase(Locale.ROOT)) {
          case "mysql" -> MysqlDialect.mysql();
          case "mariadb" -> MysqlDialect.mariadb();
          case "postgresql", "postgres" -> new PostgresDialect();
          case "sqlserver" -> new SqlServerDialect();
          case "sqlite" -> new SqliteDialect();
          case "oracle" -> new OracleDialect();
          case "teradata" -> new TeradataDialect();
          case "snowflake" -> new SnowflakeDialect();
          default -> null;
        });
  }
}
