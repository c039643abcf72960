package dev.rowferry.agent.connect;

import dev.rowferry.agent.dialect.Sessions;
import dev.rowferry.proto.connection.DatabaseSpec;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.failure.PassingFault;
import java.sql.SQLException;

/** Words a driver's exceptions for users. */
final class SqlErrors {
  private static final int MAX_DETAIL = 600;

  private final DatabaseSpec spec;
  private final Sessions sessions;
  private final Sessions.Address address;

  SqlErrors(DatabaseSpec spec, Sessions sessions, Sessions.Address address) {
    this.spec = spec;
    this.sessions = sessions;
    this.address = address;
  }

  Failure connecting(SQLException error) {
    String problem = "Cannot connect to " + spec;
    return switch (sessions.classify(error)) {
      case LOGIN ->
          new Failure(
              problem + ": the login was refused",
              "Check the user and the password",
              detail(error),
              error);
      case NO_DATABASE, GRANT ->
          new Failure(
              problem + ": the database is not there, or is closed to this user",
              "Check its name in the URL, and the user's grants",
              detail(error),
              error);
      case CONNECTION, BUSY ->
          new PassingFault(
              problem + ": the server cannot be reached",
              "Check the host and the port, and that the server is running",
              rootCause(error),
              error);
      default -> new Failure(problem, "Check the connection's settings", detail(error), error);
    };
  }

  Failure failure(String action, SQLException error) {
    String problem = "Cannot " + action + " on " + spec;
    String detail = detail(error);
    return switch (sessions.classify(error)) {
      case CONNECTION ->
          new PassingFault(
              problem + ": the connection was lost",
              "Nothing was lost with it; run the job again",
              detail,
              error);
      case BUSY ->
          new PassingFault(
              problem + ": the server is busy or full", "Run the job again later", detail, error);
      case GRANT, LOGIN ->
          new Failure(
              problem + ": a grant is missing",
              "Grant it to the connection's user; docs/engines.md lists those needed",
              detail,
              error);
      case STATEMENT, NO_DATABASE ->
          new InvalidInput(
              problem + ": the server refused the statement",
              "Check the names and the SQL in the job",
              detail,
              error);
      case VALUE, UNIQUE, REFERENCE, OTHER ->
          new Failure(problem, "Mend what the server names, and run the job again", detail, error);
    };
  }

  String detail(SQLException error) {
    return scrub(String.valueOf(error.getMessage()));
  }

  private String rootCause(Throwable error) {
    Throwable cause = error.getCause();
    if (cause != null) {
      return rootCause(cause);
    }
    String message = String.valueOf(error.getMessage());
    return scrub(error instanceof java.net.UnknownHostException ? "unknown host" : message);
  }

  private String scrub(String message) {
    String text = message.replace(address.jdbcUrl(), spec.address());
    String password = address.properties().getProperty("password", "");
    if (!password.isEmpty()) {
      text = text.replace(password, "***");
    }
    text = text.strip().replaceAll("\\s+", " ").replaceFirst("^ERROR: ", "");
    text = text.replaceFirst("\\.$", "");
    return text.length() > MAX_DETAIL ? text.substring(0, MAX_DETAIL) + "..." : text;
  }
}
