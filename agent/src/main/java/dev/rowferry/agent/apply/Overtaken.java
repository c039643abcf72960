package dev.rowferry.agent.apply;

import dev.rowferry.proto.failure.PassingFault;

/** Another run of the same writer got to the target first. Nothing has been applied twice. */
public final class Overtaken extends PassingFault {
  public Overtaken(String target) {
    super("Another run of this job wrote to `" + target + "` meanwhile", "Run the job again");
  }
}
