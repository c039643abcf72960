package dev.rowferry.cli.metrics;

import dev.rowferry.agent.link.Agent;
import dev.rowferry.controller.Controller;
import dev.rowferry.proto.Home;

/**
 * Shows how one controller or agent is doing. It is opened first, so that a bad address is refused
 * before an invitation is spent or a job starts.
 */
public interface Monitor extends AutoCloseable {
  /** Loads no metrics library. */
  Monitor NONE = new Monitor() {};

  default void watch(Controller controller) {}

  default void watch(Agent agent, Home home) {}

  @Override
  default void close() {}
}
