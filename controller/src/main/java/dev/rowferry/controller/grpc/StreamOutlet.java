package dev.rowferry.controller.grpc;

import com.google.protobuf.MessageLite;
import dev.rowferry.controller.fleet.Outlet;
import dev.rowferry.proto.enrol.Dial;
import dev.rowferry.proto.enrol.Problems;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.PassingFault;
import io.grpc.stub.ServerCallStreamObserver;

/** A gRPC stream that any thread may write to, and that drops a peer who does not keep up. */
final class StreamOutlet<T> implements Outlet<T> {
  private static final long MOST_UNSENT_BYTES = Dial.MAX_MESSAGE_BYTES;

  private final ServerCallStreamObserver<T> call;
  private long unsentBytes;
  private boolean ended;

  StreamOutlet(ServerCallStreamObserver<T> call) {
    this.call = call;
  }

  @Override
  public synchronized void send(T message) {
    if (ended) {
      return;
    }
    unsentBytes = call.isReady() ? 0 : unsentBytes + ((MessageLite) message).getSerializedSize();
    if (unsentBytes > MOST_UNSENT_BYTES) {
      fail(
          new PassingFault(
              "The stream is read more slowly than it is written", "Try again over a faster link"));
    } else {
      call.onNext(message);
    }
  }

  @Override
  public synchronized void complete() {
    if (!ended) {
      ended = true;
      call.onCompleted();
    }
  }

  @Override
  public synchronized void fail(Failure failure) {
    if (!ended) {
      ended = true;
      call.onError(Problems.toStatus(failure));
    }
  }
}
