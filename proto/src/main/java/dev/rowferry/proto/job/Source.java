package dev.rowferry.proto.job;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a job reads.
 *
 * @param tables empty means every table
 */
public record Source(
    String connection, List<SourceTable> tables, List<String> exclude, @Nullable Subset subset) {
  public Source {
    tables = List.copyOf(tables);
    exclude = List.copyOf(exclude);
  }
}
