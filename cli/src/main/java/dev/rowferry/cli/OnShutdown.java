package dev.rowferry.cli;

/** Runs an action if the process is told to end, as by SIGTERM or Ctrl-C, before this is closed. */
final class OnShutdown implements AutoCloseable {
  private final Thread hook;

  OnShutdown(Runnable action) {
    hook = new Thread(action, "shutdown");
    Runtime.getRuntime().addShutdownHook(hook);
  }

  @Override
  public void close() {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException e) {
      // The hook is already running.
    }
  }
}
