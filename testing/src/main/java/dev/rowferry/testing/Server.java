package dev.rowferry.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A database server and an account that may create databases on it.
 *
 * @param database where to connect before a test's own database exists; may be empty
 * @param options the rest of the JDBC URL's properties, each as {@code name=value}
 */
public record Server(
    Engine engine,
    String host,
    int port,
    String database,
    String user,
    String password,
    List<String> options) {
  private static final Pattern JDBC_URL =
      Pattern.compile("jdbc:\\w+://(\\[.*?]|[^:/;?]+)(?::(\\d+))?(?:/([^?]*))?[?;]?(.*)");
  private static final Map<Engine, Optional<Server>> FOUND = new EnumMap<>(Engine.class);

  /** The engine's server; without one, the calling test is skipped. */
  public static Server of(Engine engine) {
    return find(engine).orElseThrow(() -> ServerSettings.skip(engine.title(), variable(engine)));
  }

  static synchronized Optional<Server> find(Engine engine) {
    return FOUND.computeIfAbsent(engine, Server::search);
  }

  private static Optional<Server> search(Engine engine) {
    return Optional.ofNullable(System.getenv(variable(engine)))
        .map(url -> parse(engine, url))
        .or(() -> Containers.start(engine))
        .or(() -> started("test", engine).filter(Server::answers));
  }

  /** The server that {@code testing/servers} started in the given set. */
  public static Optional<Server> started(String set, Engine engine) {
    return ServerSettings.recorded(set, engine.name().toLowerCase(Locale.ROOT), variable(engine))
        .map(url -> parse(engine, url));
  }

  private static String variable(Engine engine) {
    return "ROWFERRY_TEST_" + engine + "_URL";
  }

  static Server parse(Engine engine, String jdbcUrl) {
    Matcher url = JDBC_URL.matcher(jdbcUrl);
    if (!url.matches()) {
      throw new IllegalArgumentException(variable(engine) + " is not a JDBC URL with a host");
    }
    Map<String, String> known = new LinkedHashMap<>();
    List<String> options = new ArrayList<>();
    for (String option : url.group(4).split(engine == Engine.SQLSERVER ? ";" : "&", -1)) {
      String[] pair = option.split("=", 2);
      if (List.of("user", "password", "databaseName").contains(pair[0])) {
        known.put(
            pair[0], engine == Engine.SQLSERVER ? pair[1] : URLDecoder.decode(pair[1], UTF_8));
      } else if (!option.isEmpty()) {
        options.add(option);
      }
    }
    return new Server(
        engine,
        url.group(1),
        url.group(2) == null ? defaultPort(engine) : Integer.parseInt(url.group(2)),
        known.getOrDefault("databaseName", Objects.requireNonNullElse(url.group(3), "")),
        known.getOrDefault("user", ""),
        known.getOrDefault("password", ""),
        List.copyOf(options));
  }

  static int defaultPort(Engine engine) {
    return switch (engine) {
      case MYSQL, MARIADB -> 3306;
      case POSTGRESQL -> 5432;
      case SQLSERVER -> 1433;
      case SQLITE -> throw new IllegalArgumentException("SQLite has no server");
    };
  }

  public Server withAccount(String otherUser, String otherPassword) {
    return new Server(engine, host, port, database, otherUser, otherPassword, options);
  }

  /** The same server reached through a proxy on this machine. */
  public Server throughPort(int proxyPort) {
    return new Server(engine, "127.0.0.1", proxyPort, database, user, password, options);
  }

  /** The URL as a user types it, with the account in it. */
  public String url(String name) {
    return "%s://%s:%s@%s:%d/%s%s"
        .formatted(
            engine.name().toLowerCase(Locale.ROOT),
            encode(user),
            encode(password),
            host,
            port,
            name,
            options.isEmpty() ? "" : "?" + String.join("&", options));
  }

  public String jdbcUrl(String name) {
    List<String> properties = new ArrayList<>(options);
    if (engine == Engine.SQLSERVER) {
      properties.addAll(List.of("user=" + user, "password=" + password));
      if (!name.isEmpty()) {
        properties.add("databaseName=" + name);
      }
      return "jdbc:sqlserver://%s:%d;%s".formatted(host, port, String.join(";", properties));
    }
    properties.addAll(List.of("user=" + encode(user), "password=" + encode(password)));
    String driver = engine == Engine.POSTGRESQL ? "postgresql" : "mysql";
    return "jdbc:%s://%s:%d/%s?%s"
        .formatted(driver, host, port, name, String.join("&", properties));
  }

  /** A connection outside any test's database, for accounts and other server-wide things. */
  public Connection connect() throws SQLException {
    return DriverManager.getConnection(jdbcUrl(database));
  }

  private boolean answers() {
    try (Connection connection = connect()) {
      return connection.isValid(10);
    } catch (SQLException e) {
      // Its settings outlive a server that the machine's restart ended.
      return false;
    }
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
