package dev.rowferry.agent.dialect;

import dev.rowferry.agent.dialect.mysql.MysqlDialect;
import dev.rowferry.agent.dialect.postgres.PostgresDialect;
import dev.rowferry.agent.dialect.sqlite.SqliteDialect;
import dev.rowferry.agent.dialect.sqlserver.SqlServerDialect;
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
      List.of("mysql", "mariadb", "postgresql", "sqlserver", "sqlite");
  private static final Pattern SCHEME = Pattern.compile("(?i)(?:jdbc:)?([a-z0-9]+):.*");

  private Dialects() {}

  public static Dialect named(String name) {
    return find(name)
        .orElseThrow(
            () ->
                new InvalidInput("There is no dialect `" + name + "`", Names.suggest(name, NAMES)));
  }

  public static Dialect of(DatabaseSpec spec) {
    Matcher scheme = SCHEME.matcher(spec.url());
    return (scheme.matches() ? find(scheme.group(1)) : Optional.<Dialect>empty())
        .orElseThrow(
            () ->
                new InvalidInput(
                    "The URL of `" + spec.name() + "` names no engine that Rowferry knows",
                    "Start it with mysql://, mariadb://, postgresql://, sqlserver:// or sqlite:"));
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
          default -> null;
        });
  }
}
