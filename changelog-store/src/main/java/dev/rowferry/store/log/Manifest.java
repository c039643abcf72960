package dev.rowferry.store.log;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a log holds.
 *
 * @param previousHash null for a feed's first log
 * @param tables every table of the job
 * @param notes what the reader must be able to recover from the feed; encrypted, as schemas are
 */
public record Manifest(
    Position position,
    @Nullable String previousHash,
    Instant created,
    boolean base,
    List<LogTable> tables,
    Map<String, String> notes) {
  public Manifest {
    tables = List.copyOf(tables);
    notes = Map.copyOf(notes);
  }
}
