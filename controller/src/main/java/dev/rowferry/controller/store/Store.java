package dev.rowferry.controller.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.failure.PassingFault;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.MigrationInfo;
import org.flywaydb.core.api.MigrationState;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/** The controller's database: SQLite in its home folder, or PostgreSQL. */
public final class Store implements AutoCloseable {
  private static final String FILE = "controller.db";
  private static final long LOCK_KEY = 0x726f7766_65727279L;

  private final HikariDataSource pool;
  private final Jdbi jdbi;
  // Holds PostgreSQL's advisory lock, which lasts as long as its session.
  private @Nullable Handle lease;

  private Store(HikariConfig config) {
    config.setPoolName("controller");
    config.setMaximumPoolSize(5);
    config.setConnectionTimeout(10_000);
    try {
      pool = new HikariDataSource(config);
    } catch (RuntimeException e) {
      throw new Failure(
          "Cannot open the controller's store",
          "Check its address and password, or restore it from a backup",
          e.getCause() instanceof SQLException cause && !cause.toString().contains("jdbc:")
              ? cause.getMessage()
              : null,
          null);
    }
    jdbi = Jdbi.create(pool);
  }

  public static Store sqlite(Path folder) {
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl("jdbc:sqlite:" + folder.resolve(FILE).toUri());
    config.addDataSourceProperty("journal_mode", "WAL");
    config.addDataSourceProperty("busy_timeout", "10000");
    config.addDataSourceProperty("transaction_mode", "IMMEDIATE");
    return new Store(config).prepare(store -> {});
  }

  /** Opens {@code postgresql://USER:PASSWORD@HOST/DATABASE}, or a {@code jdbc:postgresql:} URL. */
  public static Store postgresql(String url) {
    Matcher match =
        Pattern.compile("(?:jdbc:)?postgres(?:ql)?://(?:([^:@/]*)(?::([^/]*))?@)?(.+)")
            .matcher(url);
    if (!match.matches()) {
      throw new InvalidInput(
          "The store is not a PostgreSQL URL",
          "Write postgresql://USER:PASSWORD@HOST:PORT/DATABASE");
    }
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl("jdbc:postgresql://" + match.group(3));
    Optional.ofNullable(match.group(1)).map(Store::decode).ifPresent(config::setUsername);
    Optional.ofNullable(match.group(2)).map(Store::decode).ifPresent(config::setPassword);
    config.addDataSourceProperty("socketTimeout", "30");
    return new Store(config).prepare(Store::takeLease);
  }

  private static String decode(String text) {
    return URLDecoder.decode(
        text.replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8);
  }

  private Store prepare(Consumer<Store> claim) {
    try {
      claim.accept(this);
      migrate();
      return this;
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  private void takeLease() {
    lease = jdbi.open();
    // So that the server frees the lock soon after this machine vanishes.
    lease.execute("SET tcp_keepalives_idle = 20");
    lease.execute("SET tcp_keepalives_interval = 5");
    if (!lease.select("SELECT pg_try_advisory_lock(?)", LOCK_KEY).mapTo(Boolean.class).one()) {
      throw new Failure(
          "Another controller is using this store",
          "Stop it first: one controller serves at a time");
    }
  }

  /** False once another controller could have taken the store over. */
  public boolean isHeld() {
    try {
      return lease == null || lease.getConnection().isValid(10);
    } catch (SQLException e) {
      return false;
    }
  }

  private void migrate() {
    Flyway flyway =
        Flyway.configure()
            .dataSource(pool)
            .locations("classpath:dev/rowferry/controller/store")
            .load();
    try {
      for (MigrationInfo applied : flyway.info().applied()) {
        if (applied.getState() == MigrationState.FUTURE_SUCCESS) {
          throw new Failure(
              "The controller's store is at version "
                  + applied.getVersion()
                  + ", which this version of Rowferry does not know",
              "Upgrade Rowferry, or restore an earlier backup");
        }
      }
      flyway.migrate();
    } catch (FlywayException e) {
      throw new Failure(
          "Cannot set up the controller's store",
          "Give it an empty database or schema of its own, where it may create tables",
          e.getMessage(),
          e);
    }
  }

  /** Copies a SQLite store, which may be in use, to a new file that only this user can read. */
  public static void backUp(Path folder, Path copy) {
    if (!Files.exists(folder.resolve(FILE))) {
      throw new InvalidInput(
          "There is no SQLite store in " + folder,
          "Run this with the controller's ROWFERRY_HOME. Back up a PostgreSQL store with pg_dump");
    }
    if (Files.exists(copy)) {
      throw new InvalidInput(copy + " exists", "Name a new file");
    }
    try {
      Path draft = Files.createTempFile(copy.toAbsolutePath().getParent(), ".backup", "");
      try (Handle handle =
          Jdbi.open(DriverManager.getConnection("jdbc:sqlite:" + folder.resolve(FILE).toUri()))) {
        handle.execute("VACUUM INTO ?", draft.toString());
        Files.move(draft, copy);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException | SQLException | JdbiException e) {
      throw new Failure(
          "Cannot write the backup " + copy,
          "Check its folder, permissions and free space",
          e.toString(),
          e);
    }
  }

  /** Runs the work in one transaction. Stores that it calls on this thread join in. */
  public void write(Consumer<Handle> work) {
    read(
        handle -> {
          handle.useTransaction(work::accept);
          return handle;
        });
  }

  <T> T read(Function<Handle, T> query) {
    try {
      return jdbi.withHandle(query::apply);
    } catch (JdbiException e) {
      throw new PassingFault(
          "The controller cannot use its store",
          "Look at the controller's log",
          String.valueOf(e.getCause()),
          e);
    }
  }

  <T> List<T> messages(Parser<T> parser, String sql, Object... arguments) {
    return read(
        handle ->
            handle
                .select(sql, arguments)
                .map((row, context) -> parse(parser, row.getBytes(1)))
                .list());
  }

  /** The message in a column; an empty one for NULL. */
  static <T> T parse(Parser<T> parser, byte @Nullable [] bytes) {
    try {
      return parser.parseFrom(requireNonNullElse(bytes, new byte[0]));
    } catch (InvalidProtocolBufferException e) {
      throw new Failure(
          "The controller's store is damaged", "Restore it from a backup", e.toString(), e);
    }
  }

  public Optional<String> setting(String name) {
    return read(
        handle ->
            handle
                .select("SELECT content FROM setting WHERE name = ?", name)
                .mapTo(String.class)
                .findOne());
  }

  public void set(String name, String content) {
    write(
        handle ->
            handle.execute(
                "INSERT INTO setting VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET content = excluded.content",
                name,
                content));
  }

  @Override
  public void close() {
    pool.close();
  }
}
