package dev.rowferry.controller.fleet;

import dev.rowferry.proto.failure.Failure;

/** The far end of a stream. No method blocks, and any thread may call them, also after the end. */
public interface Outlet<T> {
  void send(T message);

  void complete();

  void fail(Failure failure);
}
