package dev.rowferry.controller.grpc;

import static java.util.Objects.requireNonNull;

import dev.rowferry.controller.Services;
import dev.rowferry.controller.fleet.Outlet;
import dev.rowferry.controller.member.Access;
import dev.rowferry.proto.enrol.Problems;
import dev.rowferry.proto.enrol.Refusal;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.wire.EnrolmentGrpc;
import dev.rowferry.proto.wire.Member;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.security.cert.X509Certificate;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells endpoints who is calling, and ends the open streams of whoever is revoked. */
public final class Callers implements ServerInterceptor {
  private static final Logger LOG = LoggerFactory.getLogger(Callers.class);
  private static final Context.Key<X509Certificate> CERTIFICATE = Context.key("certificate");

  private final Access access;
  private final Map<StreamOutlet<?>, Member> streams = new ConcurrentHashMap<>();

  public Callers(Services services) {
    this.access = services.access();
    services
        .members()
        .onRevocation(
            revoked ->
                streams.forEach(
                    (stream, member) -> {
                      if (member.getId().equals(revoked.getId())) {
                        stream.fail(Access.revoked(revoked));
                      }
                    }));
  }

  @Override
  public <Q, A> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
    try {
      X509Certificate certificate =
          (X509Certificate)
              requireNonNull(call.getAttributes().get(Grpc.TRANSPORT_ATTR_SSL_SESSION))
                  .getPeerCertificates()[0];
      access.identify(certificate);
      return Contexts.interceptCall(
          Context.current().withValue(CERTIFICATE, certificate), call, headers, next);
    } catch (SSLPeerUnverifiedException e) {
      return call.getMethodDescriptor()
              .getFullMethodName()
              .equals(EnrolmentGrpc.getJoinMethod().getFullMethodName())
          ? next.startCall(call, headers)
          : refuse(
              call,
              new Refusal(
                  Refusal.Reason.NOT_A_MEMBER,
                  "The call carries no client certificate",
                  "Join with an invitation: `rowferry login` or `rowferry agent start --join`"));
    } catch (RuntimeException e) {
      return refuse(call, failure(e));
    }
  }

  /** Before any of the request is read. */
  private static <Q> ServerCall.Listener<Q> refuse(ServerCall<Q, ?> call, Failure failure) {
    StatusRuntimeException status = Problems.toStatus(failure);
    call.close(status.getStatus(), requireNonNull(status.getTrailers()));
    return new ServerCall.Listener<>() {};
  }

  /** Answers a call with what the work gives for its caller, or with its failure. */
  public <T> void answer(StreamObserver<T> observer, Function<Member, T> work) {
    answerAnyone(observer, () -> work.apply(caller()));
  }

  static <T> void answerAnyone(StreamObserver<T> observer, Supplier<T> work) {
    T answer;
    try {
      answer = work.get();
    } catch (RuntimeException e) {
      observer.onError(Problems.toStatus(failure(e)));
      return;
    }
    observer.onNext(answer);
    observer.onCompleted();
  }

  /** Opens a stream. The work returns what is to be done when the stream ends, however it does. */
  <T> void stream(StreamObserver<T> observer, BiFunction<Member, Outlet<T>, Runnable> work) {
    AtomicReference<Runnable> atEnd = new AtomicReference<>(() -> {});
    ServerCallStreamObserver<T> call = (ServerCallStreamObserver<T>) observer;
    StreamOutlet<T> outlet = new StreamOutlet<>(call);
    Runnable ended =
        () -> {
          streams.remove(outlet);
          requireNonNull(atEnd.get()).run();
        };
    call.setOnCancelHandler(ended);
    call.setOnCloseHandler(ended);
    try {
      Member caller = caller();
      streams.put(outlet, caller);
      atEnd.set(work.apply(caller, outlet));
    } catch (RuntimeException e) {
      outlet.fail(failure(e));
    }
  }

  private Member caller() {
    return access.identify(CERTIFICATE.get());
  }

  static Failure failure(RuntimeException error) {
    if (error instanceof Failure failure) {
      if (failure.detail() != null) {
        LOG.warn(failure.getMessage());
      }
      return failure;
    }
    LOG.error("A call failed unexpectedly", error);
    return new Failure(
        "The controller met an internal error", "Look at its log, and report the fault");
  }
}
