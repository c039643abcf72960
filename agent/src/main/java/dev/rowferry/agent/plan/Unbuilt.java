package dev.rowferry.agent.plan;

import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.Job;
import dev.rowferry.proto.job.Operation;
import dev.rowferry.proto.job.TargetOptions;
import dev.rowferry.proto.job.TargetSpec;

/** Refuses the keys of a job that this release reads but does not act on. */
public final class Unbuilt {
  private Unbuilt() {}

  public static void refuse(Job job) {
    for (TargetSpec target : job.targets()) {
      refuse(target.defaults());
      target.tables().forEach(table -> refuse(table.options()));
    }
  }

  private static void refuse(TargetOptions table) {

    refuse("operation", table.operation() != Operation.MIRROR);
    refuse("soft_delete", table.softDelete() != null);
    refuse("keep_on_null", table.keepOnNull());
    refuse("max_rejects", table.maxRejects() != 0);
    refuse("before", !table.before().isEmpty());
    refuse("after", !table.after().isEmpty());
  }

  private static void refuse(String key, boolean used) {
    if (used) {
      throw new InvalidInput(
          "This release does not support `" + key + "`", "Take it out of the job");
    }
  }
}
