package dev.rowferry.agent.shape;

import dev.rowferry.proto.Names;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.store.row.TableName;
import java.util.List;
import java.util.stream.IntStream;

/** How a job's name for a column is matched. */
public final class ColumnNames {
  private ColumnNames() {}

  /** The index of the exact name, else of the only one that differs just in case, else -1. */
  public static int find(String typed, List<String> names) {
    int exact = names.indexOf(typed);
    int[] alike =
        IntStream.range(0, names.size())
            .filter(i -> names.get(i).equalsIgnoreCase(typed))
            .toArray();
    return exact < 0 && alike.length == 1 ? alike[0] : exact;
  }

  /** The same, for a column that the job's key of this name needs. */
  public static int require(String typed, List<String> names, String jobKey, TableName table) {
    int index = find(typed, names);
    if (index < 0) {
      throw new InvalidInput(
          "`"
              + jobKey
              + "` names the column "
              + typed
              + ", which "
              + table
              + " does not have at that step",
          Names.suggest(typed, names));
    }
    return index;
  }
}
