package dev.rowferry.proto.job;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What is done to a table's rows, in the order of these components. Maps keep the file's order. */
public record Shaping(
    @Nullable Expression filter,
    Map<String, Expression> set,
    Map<String, String> rename,
    List<String> select,
    List<String> drop,
    List<Expression> check,
    @Nullable Long limit) {
  public static final Shaping NONE =
      new Shaping(null, Map.of(), Map.of(), List.of(), List.of(), List.of(), null);

  public Shaping {
    set = Collections.unmodifiableMap(new LinkedHashMap<>(set));
    rename = Collections.unmodifiableMap(new LinkedHashMap<>(rename));
    select = List.copyOf(select);
    drop = List.copyOf(drop);
    check = List.copyOf(check);
  }
}
