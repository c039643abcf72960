package dev.rowferry.agent.work;

import dev.rowferry.agent.plan.NameMatch;
import dev.rowferry.store.row.TableName;
import java.util.List;
import java.util.Set;

/**
 * What one run was told, beyond its job.
 *
 * @param tables names or patterns to which the flags that concern tables are narrowed; empty for
 *     all
 * @param epoch of the job's assignment to this agent; 0 without a controller
 */
public record RunOptions(Set<Flag> flags, List<String> tables, long epoch) {
  public static final RunOptions DEFAULT = of();

  public enum Flag {
    DRY_RUN,
    RESYNC,
    ALLOW_DELETES,
    ACCEPT_COLUMNS,
    ADOPT
  }

  public static RunOptions of(Flag... flags) {
    return new RunOptions(Set.of(flags), List.of(), 0);
  }

  public RunOptions atEpoch(long assigned) {
    return new RunOptions(flags, tables, assigned);
  }

  public boolean has(Flag flag) {
    return flags.contains(flag);
  }

  public boolean has(Flag flag, TableName table) {
    return has(flag) && concerns(table);
  }

  public boolean concerns(TableName table) {
    return tables.isEmpty() || tables.stream().anyMatch(name -> NameMatch.matches(name, table));
  }

  /** Whether the flag was given, and not narrowed. */
  public boolean hasForAll(Flag flag) {
    return has(flag) && tables.isEmpty();
  }
}
