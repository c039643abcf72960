package dev.rowferry.store.log;

import dev.rowferry.store.row.Change;
import java.util.List;

/** One table of a log. An unchanged table is a delta with no parts. */
public record LogTable(TableHeader header, List<Part> parts) {
  public LogTable {
    parts = List.copyOf(parts);
  }

  public long upserted() {
    return rows(Change.UPSERT);
  }

  public long deleted() {
    return rows(Change.DELETE);
  }

  public long sizeBytes() {
    return parts.stream().mapToLong(Part::sizeBytes).sum();
  }

  private long rows(Change change) {
    return parts.stream().filter(part -> part.change() == change).mapToLong(Part::rows).sum();
  }
}
