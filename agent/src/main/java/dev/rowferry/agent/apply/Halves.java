package dev.rowferry.agent.apply;

import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Writes all of a range of rows that a server will take, by halving what it refuses. */
final class Halves {
  private Halves() {}

  interface Step {
    void run() throws SQLException;
  }

  static void write(
      Session session,
      long from,
      long to,
      Culprit.Attempt attempt,
      BiConsumer<Long, SQLException> refused)
      throws SQLException {
    SQLException error = tryRows(session, () -> attempt.write(from, to));
    if (error != null && to - from == 1) {
      refused.accept(from, error);
    } else if (error != null) {
      long middle = from + (to - from) / 2;
      write(session, from, middle, attempt, refused);
      write(session, middle, to, attempt, refused);
    }
  }

  /** If a row is at fault, undoes the step and returns the error. Other errors are thrown. */
  static @Nullable SQLException tryRows(Session session, Step step) throws SQLException {
    Savepoint before = session.savepoint();
    SQLException error = null;
    try {
      step.run();
    } catch (SQLException e) {
      if (!session.database().classify(e).concernsRows()) {
        throw e;
      }
      try {
        session.connection().rollback(before);
      } catch (SQLException ended) {
        // Some errors end the whole transaction, and then no row can be set aside.
        e.addSuppressed(ended);
        throw e;
      }
      error = e;
    }
    release(session, before);
    return error;
  }

  // Each savepoint that stays may hold a lock, of which servers have only so many.
  private static void release(Session session, Savepoint savepoint) {
    try {
      session.connection().releaseSavepoint(savepoint);
    } catch (SQLException e) {
      // Not every driver can, and a lost connection shows at the next statement.
    }
  }
}
