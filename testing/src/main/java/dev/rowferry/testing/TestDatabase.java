package dev.rowferry.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** An empty database of one test's own, on a real server. Closing it drops it. */
public final class TestDatabase implements AutoCloseable {
  private final Engine engine;
  private final @Nullable Server server;
  private final String name;
  private @Nullable Connection session;

  private TestDatabase(Engine engine, @Nullable Server server, String name) {
    this.engine = engine;
    this.server = server;
    this.name = name;
  }

  /** Skips the calling test if the engine has no server. */
  public static TestDatabase create(Engine engine) {
    return engine == Engine.SQLITE
        ? new TestDatabase(engine, null, freshName()).execute("PRAGMA user_version = 0")
        : create(Server.of(engine));
  }

  public static TestDatabase create(Server server) {
    TestDatabase database = existing(server, freshName());
    database.administer("CREATE DATABASE " + database.name);
    return database;
  }

  public static TestDatabase existing(Server server, String name) {
    return new TestDatabase(server.engine(), server, name);
  }

  private static String freshName() {
    return "t_" + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
  }

  /** For tests, such as properties, that must choose their engines and cannot be skipped. */
  public static boolean available(Engine engine) {
    return engine == Engine.SQLITE || Server.find(engine).isPresent();
  }

  public Engine engine() {
    return engine;
  }

  public String name() {
    return name;
  }

  public Server server() {
    return Objects.requireNonNull(server, "SQLite has no server");
  }

  /** The URL as a user types it, with the account in it. */
  public String url() {
    return engine == Engine.SQLITE ? "sqlite:" + file("") : server().url(name);
  }

  public String jdbcUrl() {
    return engine == Engine.SQLITE ? "jdbc:" + url() : server().jdbcUrl(name);
  }

  /** A new connection with the driver's defaults, which the caller closes. */
  public Connection connect() throws SQLException {
    return DriverManager.getConnection(jdbcUrl());
  }

  /** Commits each statement. This and {@link #rows} share one session, so SET holds. */
  public synchronized TestDatabase execute(String... statements) {
    for (String sql : statements) {
      try (Statement statement = statement()) {
        statement.execute(sql);
      } catch (SQLException e) {
        throw failed(sql, e);
      }
    }
    return this;
  }

  /** Each value as the driver's text, binary ones in lower-case hex, and NULL as null. */
  public synchronized List<List<@Nullable String>> rows(String sql) {
    try (Statement statement = statement();
        ResultSet result = statement.executeQuery(sql)) {
      List<List<@Nullable String>> rows = new ArrayList<>();
      while (result.next()) {
        List<@Nullable String> row = new ArrayList<>();
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          row.add(text(result, column));
        }
        rows.add(row);
      }
      return rows;
    } catch (SQLException e) {
      throw failed(sql, e);
    }
  }

  /** Each row as one line, such as {@code 1|Ann|NULL}. */
  public List<String> lines(String sql) {
    return rows(sql).stream()
        .map(row -> String.join("|", row.stream().map(v -> v == null ? "NULL" : v).toList()))
        .toList();
  }

  private static @Nullable String text(ResultSet result, int column) throws SQLException {
    return switch (result.getMetaData().getColumnType(column)) {
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB ->
          hex(result.getBytes(column));
      default -> result.getString(column);
    };
  }

  private static @Nullable String hex(byte @Nullable [] bytes) {
    return bytes == null ? null : HexFormat.of().formatHex(bytes);
  }

  @Override
  public synchronized void close() {
    try {
      if (session != null) {
        session.close();
        session = null;
      }
      switch (engine) {
        case SQLITE -> {
          for (String suffix : List.of("", "-wal", "-shm", "-journal")) {
            Files.deleteIfExists(file(suffix));
          }
        }
        // A transaction that a failed test left open would otherwise hold the drop for a year.
        case MYSQL, MARIADB -> administer("SET lock_wait_timeout = 20", "DROP DATABASE " + name);
        case POSTGRESQL -> administer("DROP DATABASE " + name + " WITH (FORCE)");
        case SQLSERVER -> administer("DROP DATABASE " + name);
      }
    } catch (SQLException e) {
      throw failed("close", e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Statement statement() throws SQLException {
    Statement statement = session().createStatement();
    statement.setEscapeProcessing(false);
    return statement;
  }

  private Connection session() throws SQLException {
    if (session == null || session.isClosed()) {
      session = connect();
    }
    return session;
  }

  private void administer(String... statements) {
    try (Connection connection = server().connect();
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    } catch (SQLException e) {
      throw failed(String.join("; ", statements), e);
    }
  }

  private Path file(String suffix) {
    return Path.of(System.getProperty("java.io.tmpdir"), "rowferry-" + name + ".db" + suffix);
  }

  private IllegalStateException failed(String sql, SQLException cause) {
    String start = sql.substring(0, Math.min(sql.length(), 500));
    return new IllegalStateException(
        engine.title() + ": " + cause.getMessage() + ", in: " + start, cause);
  }

  @Override
  public String toString() {
    return engine.title() + " " + name;
  }
}
