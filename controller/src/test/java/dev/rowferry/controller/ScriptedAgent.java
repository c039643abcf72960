package dev.rowferry.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowferry.proto.enrol.Credential;
import dev.rowferry.proto.enrol.Dial;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.wire.Acknowledgement;
import dev.rowferry.proto.wire.AgentLinkGrpc;
import dev.rowferry.proto.wire.Assignment;
import dev.rowferry.proto.wire.Assignments;
import dev.rowferry.proto.wire.ConnectionFacts;
import dev.rowferry.proto.wire.Down;
import dev.rowferry.proto.wire.Hello;
import dev.rowferry.proto.wire.Inventory;
import dev.rowferry.proto.wire.Run;
import dev.rowferry.proto.wire.Up;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** An agent's end of the link, over real TLS, that says only what a test tells it to. */
public final class ScriptedAgent implements StreamObserver<Down> {
  public final Credential credential;
  public Assignments first;
  private final Dial dial;
  private final StreamObserver<Up> up;
  private final BlockingQueue<Down> received = new LinkedBlockingQueue<>();
  private final CompletableFuture<Failure> end = new CompletableFuture<>();

  public ScriptedAgent(Credential credential, Dial dial) {
    this.credential = credential;
    this.dial = dial;
    this.up = AgentLinkGrpc.newStub(dial.channel()).connect(this);
  }

  public void hello(String name, Map<String, Long> epochs) {
    send(
        Up.newBuilder()
            .setHello(
                Hello.newBuilder()
                    .setName(name)
                    .putAllEpochs(epochs)
                    .setInventory(
                        Inventory.newBuilder()
                            .setPublicKey("key of " + name)
                            .addConnections(
                                ConnectionFacts.newBuilder().setName("a").setKind("database"))
                            .addConnections(
                                ConnectionFacts.newBuilder()
                                    .setName("b")
                                    .setKind("database")
                                    .setWrite(true)))));
  }

  public void send(Up.Builder message) {
    up.onNext(message.build());
  }

  /** Reports a finished run, and returns the controller's answer. */
  public Acknowledgement report(Run.Builder run) {
    send(Up.newBuilder().setRun(run));
    return next(Down::hasAcknowledgement).getAcknowledgement();
  }

  /** The next message that is wanted; those before it are dropped. */
  public Down next(Predicate<Down> wanted) {
    try {
      while (true) {
        Down message = received.poll(20, TimeUnit.SECONDS);
        assertThat(message).as("a message from the controller").isNotNull();
        if (wanted.test(message)) {
          return message;
        }
      }
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  public List<Assignment> assignments() {
    return next(Down::hasAssignments).getAssignments().getJobsList();
  }

  public Failure end() {
    return end.orTimeout(20, TimeUnit.SECONDS).join();
  }

  public void disconnect() {
    up.onCompleted();
    end();
  }

  @Override
  public void onNext(Down message) {
    received.add(message);
  }

  @Override
  public void onError(Throwable error) {
    end.complete(dial.explain(error));
  }

  @Override
  public void onCompleted() {
    end.complete(null);
  }
}
