package dev.rowferry.controller.grpc;

import dev.rowferry.controller.Services;
import dev.rowferry.controller.fleet.Links;
import dev.rowferry.controller.fleet.Outlet;
import dev.rowferry.proto.wire.AgentLinkGrpc;
import dev.rowferry.proto.wire.Down;
import dev.rowferry.proto.wire.Up;
import io.grpc.stub.StreamObserver;
import org.jspecify.annotations.Nullable;

public final class LinkEndpoint extends AgentLinkGrpc.AgentLinkImplBase {
  private final Links links;
  private final Callers callers;

  public LinkEndpoint(Services services, Callers callers) {
    this.links = services.links();
    this.callers = callers;
  }

  @Override
  public StreamObserver<Up> connect(StreamObserver<Down> observer) {
    Inlet inlet = new Inlet();
    callers.stream(
        observer,
        (caller, outlet) -> {
          Links.Session session = links.open(caller, outlet);
          inlet.outlet = outlet;
          inlet.session = session;
          return session::close;
        });
    return inlet;
  }

  /** gRPC calls it on one thread at a time. Without a session, the stream has been refused. */
  private static final class Inlet implements StreamObserver<Up> {
    private Links.@Nullable Session session;
    private @Nullable Outlet<Down> outlet;

    @Override
    public void onNext(Up message) {
      if (session != null && outlet != null) {
        try {
          session.receive(message);
        } catch (RuntimeException e) {
          session = null;
          outlet.fail(Callers.failure(e));
        }
      }
    }

    @Override
    public void onError(Throwable error) {
      onCompleted();
    }

    @Override
    public void onCompleted() {
      if (outlet != null) {
        outlet.complete();
      }
    }
  }
}
