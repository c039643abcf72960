package dev.rowferry.controller.grpc;

import dev.rowferry.controller.Services;
import dev.rowferry.controller.member.Members;
import dev.rowferry.proto.wire.EnrolmentGrpc;
import dev.rowferry.proto.wire.Issued;
import dev.rowferry.proto.wire.JoinRequest;
import dev.rowferry.proto.wire.RenewRequest;
import io.grpc.stub.StreamObserver;

public final class EnrolmentEndpoint extends EnrolmentGrpc.EnrolmentImplBase {
  private final Members members;
  private final Callers callers;

  public EnrolmentEndpoint(Services services, Callers callers) {
    this.members = services.members();
    this.callers = callers;
  }

  @Override
  public void join(JoinRequest request, StreamObserver<Issued> observer) {
    Callers.answerAnyone(observer, () -> members.join(request));
  }

  @Override
  public void renew(RenewRequest request, StreamObserver<Issued> observer) {
    callers.answer(observer, caller -> members.renew(caller, request));
  }
}
