package dev.rowferry.agent.dialect;

import java.sql.SQLException;
import java.util.Objects;

/** Why a statement failed, as far as that decides the next move. */
public enum SqlFault {
  LOGIN,
  NO_DATABASE,
  CONNECTION,
  /** A deadlock, a lock that was not granted in time, or a lack of disk or memory. */
  BUSY,
  GRANT,
  /** A table or column that is not there, or bad syntax. */
  STATEMENT,
  /** A value, or a constraint on a row by itself. */
  VALUE,
  UNIQUE,
  REFERENCE,
  OTHER;

  /** Whether a row is at fault, so that other rows or another order may get through. */
  public boolean concernsRows() {
    return this == VALUE || this == UNIQUE || this == REFERENCE;
  }

  /** By the standard's SQLSTATE. */
  public static SqlFault ofState(SQLException error) {
    String state = Objects.requireNonNullElse(error.getSQLState(), "");
    return switch (state) {
      case "23505" -> UNIQUE;
      case "23001", "23503", "23506" -> REFERENCE;
      case "42501", "25006" -> GRANT;
      case "3D000" -> NO_DATABASE;
      default ->
          switch (state.substring(0, Math.min(2, state.length()))) {
            case "08", "57" -> CONNECTION;
            case "22", "23", "44" -> VALUE;
            case "28" -> LOGIN;
            case "40", "53", "55" -> BUSY;
            case "42" -> STATEMENT;
            default -> OTHER;
          };
    };
  }
}
