package dev.rowferry.proto.job;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * How one table is written.
 *
 * @param otherRows null where the job does not say, so that a table with rows is refused
 * @param scope constant columns, with their values as the file spells them
 */
public record TargetOptions(
    @Nullable String schema,
    @Nullable String into,
    Operation operation,
    @Nullable OtherRows otherRows,
    Map<String, String> scope,
    @Nullable String softDelete,
    boolean keepOnNull,
    Create create,
    Drift drift,
    Set<Loss> allowLoss,
    long maxRejects,
    List<String> before,
    List<String> after,
    CsvOptions csv,
    Shaping shaping) {
  public static final TargetOptions DEFAULT =
      new TargetOptions(
          null,
          null,
          Operation.MIRROR,
          null,
          Map.of(),
          null,
          false,
          Create.INDEXES,
          Drift.FOLLOW,
          Set.of(),
          0,
          List.of(),
          List.of(),
          CsvOptions.DEFAULT,
          Shaping.NONE);

  public TargetOptions {
    scope = Collections.unmodifiableMap(new LinkedHashMap<>(scope));
    allowLoss = Collections.unmodifiableSet(new TreeSet<>(allowLoss));
    before = List.copyOf(before);
    after = List.copyOf(after);
  }
}
