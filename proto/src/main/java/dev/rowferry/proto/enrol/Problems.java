package dev.rowferry.proto.enrol;

import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.failure.PassingFault;
import dev.rowferry.proto.wire.Problem;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.ProtoUtils;
import java.util.Optional;

/** Carries failures over the wire, without their detail. */
public final class Problems {
  private static final Metadata.Key<Problem> TRAILER =
      ProtoUtils.keyForProto(Problem.getDefaultInstance());
  // Trailers have a small size limit, past which the whole answer is lost.
  private static final int LONGEST = 1000;

  private Problems() {}

  public static Problem of(Failure failure) {
    return Problem.newBuilder()
        .setProblem(clip(failure.problem()))
        .setRemedy(clip(failure.remedy()))
        .build();
  }

  public static String describe(Problem problem) {
    return new Failure(problem.getProblem(), problem.getRemedy()).publicMessage();
  }

  public static StatusRuntimeException toStatus(Failure failure) {
    Status status = Status.FAILED_PRECONDITION;
    if (failure instanceof Refusal refusal) {
      status =
          refusal.reason() == Refusal.Reason.NOT_A_MEMBER
              ? Status.UNAUTHENTICATED
              : Status.PERMISSION_DENIED;
    } else if (failure instanceof InvalidInput) {
      status = Status.INVALID_ARGUMENT;
    } else if (failure instanceof PassingFault) {
      status = Status.UNAVAILABLE;
    }
    Metadata trailers = new Metadata();
    trailers.put(TRAILER, of(failure));
    return status.withDescription(clip(failure.publicMessage())).asRuntimeException(trailers);
  }

  /** The failure that the controller sent, if the call got as far as that. */
  static Optional<Failure> fromStatus(Throwable error) {
    return Optional.ofNullable(Status.trailersFromThrowable(error))
        .map(trailers -> trailers.get(TRAILER))
        .map(
            sent ->
                switch (Status.fromThrowable(error).getCode()) {
                  case UNAUTHENTICATED ->
                      new Refusal(Refusal.Reason.NOT_A_MEMBER, sent.getProblem(), sent.getRemedy());
                  case PERMISSION_DENIED ->
                      new Refusal(Refusal.Reason.NOT_ALLOWED, sent.getProblem(), sent.getRemedy());
                  case INVALID_ARGUMENT -> new InvalidInput(sent.getProblem(), sent.getRemedy());
                  case UNAVAILABLE -> new PassingFault(sent.getProblem(), sent.getRemedy());
                  default -> new Failure(sent.getProblem(), sent.getRemedy());
                });
  }

  public static String clip(String text) {
    return text.length() <= LONGEST ? text : text.substring(0, LONGEST - 3) + "...";
  }
}
