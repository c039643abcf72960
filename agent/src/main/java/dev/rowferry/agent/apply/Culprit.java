package dev.rowferry.agent.apply;

import dev.rowferry.agent.connect.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.Optional;

/** The row for which a server refused many, since it seldom says which. */
record Culprit(long row, SQLException error) {
  interface Attempt {
    void write(long from, long to) throws SQLException;
  }

  /**
   * Writes the rows numbered from 0 by halves, from a savepoint that was set before them. The
   * transaction is good for nothing afterwards.
   */
  static Optional<Culprit> find(
      Session session, Savepoint before, long rows, SQLException error, Attempt attempt) {
    Connection connection = session.connection();
    Database database = session.database();
    long from = 0;
    long to = rows;
    try {
      connection.rollback(before);
      while (from < to) {
        long middle = from + (to - from + 1) / 2;
        Savepoint savepoint = connection.setSavepoint();
        try {
          attempt.write(from, middle);
          from = middle;
        } catch (SQLException e) {
          connection.rollback(savepoint);
          if (middle - from == 1) {
            return database.classify(e) == database.classify(error)
                ? Optional.of(new Culprit(from, e))
                : Optional.empty();
          }
          to = middle;
        }
      }
    } catch (SQLException e) {
      // Some errors end the whole transaction. The first one's own words must then do.
      error.addSuppressed(e);
    }
    return Optional.empty();
  }
}
