package dev.rowferry.controller.grpc;

import dev.rowferry.controller.Services;
import dev.rowferry.proto.wire.AdminGrpc;
import dev.rowferry.proto.wire.AgentList;
import dev.rowferry.proto.wire.ApplyReply;
import dev.rowferry.proto.wire.ApplyRequest;
import dev.rowferry.proto.wire.AuditTrail;
import dev.rowferry.proto.wire.Command;
import dev.rowferry.proto.wire.ConsoleLink;
import dev.rowferry.proto.wire.InviteReply;
import dev.rowferry.proto.wire.InviteRequest;
import dev.rowferry.proto.wire.JobList;
import dev.rowferry.proto.wire.JobView;
import dev.rowferry.proto.wire.LogLine;
import dev.rowferry.proto.wire.LogsRequest;
import dev.rowferry.proto.wire.Member;
import dev.rowferry.proto.wire.Named;
import dev.rowferry.proto.wire.Nothing;
import dev.rowferry.proto.wire.Output;
import dev.rowferry.proto.wire.Page;
import dev.rowferry.proto.wire.RunList;
import dev.rowferry.proto.wire.UserList;
import dev.rowferry.proto.wire.VersionList;
import io.grpc.stub.StreamObserver;
import java.util.function.BiConsumer;
import java.util.function.Function;

public final class AdminEndpoint extends AdminGrpc.AdminImplBase {
  private final Services services;
  private final Callers callers;
  private final Function<Member, ConsoleLink> consoleLinks;

  public AdminEndpoint(
      Services services, Callers callers, Function<Member, ConsoleLink> consoleLinks) {
    this.services = services;
    this.callers = callers;
    this.consoleLinks = consoleLinks;
  }

  @Override
  public void invite(InviteRequest request, StreamObserver<InviteReply> observer) {
    callers.answer(observer, caller -> services.members().invite(caller, request));
  }

  @Override
  public void listAgents(Nothing request, StreamObserver<AgentList> observer) {
    callers.answer(
        observer,
        caller -> AgentList.newBuilder().addAllAgents(services.members().agents(caller)).build());
  }

  @Override
  public void listUsers(Nothing request, StreamObserver<UserList> observer) {
    callers.answer(
        observer,
        caller -> UserList.newBuilder().addAllUsers(services.members().users(caller)).build());
  }

  @Override
  public void revokeAgent(Named request, StreamObserver<Nothing> observer) {
    act(request, observer, services.members()::revokeAgent);
  }

  @Override
  public void revokeUser(Named request, StreamObserver<Nothing> observer) {
    act(request, observer, services.members()::revokeUser);
  }

  @Override
  public void listAudit(Page request, StreamObserver<AuditTrail> observer) {
    callers.answer(
        observer,
        caller ->
            AuditTrail.newBuilder()
                .addAllEntries(services.members().auditTrail(caller, request.getLimit()))
                .build());
  }

  @Override
  public void openConsole(Nothing request, StreamObserver<ConsoleLink> observer) {
    callers.answer(observer, consoleLinks);
  }

  @Override
  public void applyJobs(ApplyRequest request, StreamObserver<ApplyReply> observer) {
    callers.answer(observer, caller -> services.jobs().apply(caller, request));
  }

  @Override
  public void listJobs(Nothing request, StreamObserver<JobList> observer) {
    callers.answer(
        observer, caller -> JobList.newBuilder().addAllJobs(services.jobs().list(caller)).build());
  }

  @Override
  public void getJob(Named request, StreamObserver<JobView> observer) {
    callers.answer(observer, caller -> services.jobs().get(caller, request.getName()));
  }

  @Override
  public void listVersions(Named request, StreamObserver<VersionList> observer) {
    callers.answer(
        observer,
        caller ->
            VersionList.newBuilder()
                .addAllVersions(services.jobs().versions(caller, request.getName()))
                .build());
  }

  @Override
  public void pauseJob(Named request, StreamObserver<Nothing> observer) {
    act(request, observer, services.jobs()::pause);
  }

  @Override
  public void resumeJob(Named request, StreamObserver<Nothing> observer) {
    act(request, observer, services.jobs()::resume);
  }

  @Override
  public void cancelJob(Named request, StreamObserver<Nothing> observer) {
    act(request, observer, services.commands()::cancel);
  }

  @Override
  public void deleteJob(Named request, StreamObserver<Nothing> observer) {
    act(request, observer, services.jobs()::delete);
  }

  @Override
  public void listRuns(Page request, StreamObserver<RunList> observer) {
    callers.answer(
        observer,
        caller ->
            RunList.newBuilder()
                .addAllRuns(services.runs().history(caller, request.getName(), request.getLimit()))
                .build());
  }

  @Override
  public void readLogs(LogsRequest request, StreamObserver<LogLine> observer) {
    callers.stream(observer, (caller, outlet) -> services.runs().logs(caller, request, outlet));
  }

  @Override
  public void execute(Command request, StreamObserver<Output> observer) {
    callers.stream(
        observer,
        (caller, outlet) -> {
          services.commands().execute(caller, request, outlet);
          return outlet::complete;
        });
  }

  private void act(
      Named request, StreamObserver<Nothing> observer, BiConsumer<Member, String> action) {
    callers.answer(
        observer,
        caller -> {
          action.accept(caller, request.getName());
          return Nothing.getDefaultInstance();
        });
  }
}
