package dev.rowferry.proto.job;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The query returns change records, of which the last per key wins. */
public record Changes(List<String> orderBy, @Nullable Expression deletedWhen) {
  public Changes {
    orderBy = List.copyOf(orderBy);
  }
}
