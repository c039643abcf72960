package dev.rowferry.agent.dialect.mysql;

import dev.rowferry.agent.dialect.Jdbc;
import dev.rowferry.agent.dialect.Sessions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;

/**
 * Connects without TLS to a server on this very machine, as MySQL's own client does through its
 * socket. There is no wire to protect, and encrypting costs a third of a run's processor time.
 */
final class SameMachine {
  private static final Pattern LOOPBACK_URL =
      Pattern.compile("jdbc:mysql://(localhost|127\\.0\\.0\\.1|\\[::1])(:[0-9]+)?/.*");
  private static final Pattern TLS_SETTING =
      Pattern.compile("(?i).*(ssl|tls|certificate|publickey).*");

  private SameMachine() {}

  /** Empty if the URL says anything about TLS, the server wants it, or it may be elsewhere. */
  static Optional<Connection> connect(Sessions.Address address) throws SQLException {
    if (!LOOPBACK_URL.matcher(address.jdbcUrl()).matches()
        || address.properties().stringPropertyNames().stream()
            .anyMatch(TLS_SETTING.asMatchPredicate())) {
      return Optional.empty();
    }
    Properties plain = new Properties();
    plain.putAll(address.properties());
    plain.put("sslMode", "DISABLED");
    // The password still travels encrypted, under the server's key.
    plain.put("allowPublicKeyRetrieval", "true");
    Connection connection;
    try {
      connection = new Sessions.Address(address.driver(), address.jdbcUrl(), plain).connect();
    } catch (SQLException e) {
      // An account that requires TLS is refused just as a wrong password is.
      return Optional.empty();
    }
    boolean local = false;
    try {
      // A local port may be a relay to another machine, whose server then sees another address.
      local =
          Jdbc.strings(connection, "SELECT USER()")
              .get(0)
              .matches(".*@(localhost|127\\.0\\.0\\.1|::1)");
      return local ? Optional.of(connection) : Optional.empty();
    } finally {
      if (!local) {
        connection.close();
      }
    }
  }
}
