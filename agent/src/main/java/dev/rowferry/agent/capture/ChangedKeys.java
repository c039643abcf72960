package dev.rowferry.agent.capture;

import dev.rowferry.agent.dialect.Dialect;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;

/**
 * Answers, from a log that the source keeps, which keys may have changed. Those rows are then read
 * again and compared, so a key too many costs nothing, and whatever is in doubt is answered with
 * {@link Watch#compareEverything}. One instance serves one run, whose steps come in this order.
 */
public interface ChangedKeys {
  /**
   * Where the log is.
   *
   * @param connection commits by itself, and is not the one that holds the run's snapshot
   * @param job names what the job keeps on the server
   */
  record Source(Dialect dialect, Connection connection, String job, Consumer<String> notices) {}

  /** What a DBA must run so that these tables can be followed. It changes nothing. */
  List<String> script(List<Watch> tables) throws SQLException;

  /** What the server or the user still lacks, each as a clause; none if all is ready. */
  List<String> missing(List<Watch> tables) throws SQLException;

  /** Comes just before the snapshot is taken. */
  default void begin() throws SQLException {}

  /**
   * Gives each table its keys since its saved place, up to the snapshot at least, and its next
   * place. That place is never past a transaction which the snapshot does not see.
   */
  void collect(Connection snapshot, List<Watch> tables) throws SQLException;

  /** Lets the server forget what is before the next place, once that has been saved. */
  default void acknowledge() throws SQLException {}
}
