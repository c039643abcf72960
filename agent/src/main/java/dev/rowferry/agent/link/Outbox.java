package dev.rowferry.agent.link;

import static java.util.Objects.requireNonNull;

import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.wire.Acknowledgement;
import dev.rowferry.proto.wire.Run;
import dev.rowferry.proto.wire.StoredByAgent;
import dev.rowferry.proto.wire.Up;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finished runs, kept on disk until the controller has acknowledged them. */
final class Outbox {
  private static final Logger LOG = LoggerFactory.getLogger(Outbox.class);
  private static final int MOST_KEPT = 10_000;
  private static final int MOST_IN_FLIGHT = 64;

  private final Path folder;
  private final Consumer<Up> uplink;

  /** Run ids, which sort by time. */
  private final TreeSet<String> unsent = new TreeSet<>();

  private final Set<String> inFlight = new HashSet<>();
  private boolean connected;

  Outbox(Path folder, Consumer<Up> uplink) {
    this.folder = folder;
    this.uplink = uplink;
    try (Stream<Path> files = Files.list(folder)) {
      files
          .map(file -> file.getFileName().toString())
          .filter(name -> !name.startsWith("."))
          .forEach(unsent::add);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  synchronized void add(Run run) {
    try {
      AgentFiles.write(folder.resolve(run.getId()), StoredByAgent.newBuilder().setRun(run));
      unsent.add(run.getId());
    } catch (Failure e) {
      // A full disk is just when the controller should hear of a run.
      LOG.warn(e.getMessage());
      uplink.accept(Up.newBuilder().setRun(run).build());
    }
    while (unsent.size() > MOST_KEPT) {
      delete(requireNonNull(unsent.pollFirst()));
    }
    flush();
  }

  synchronized void connected() {
    connected = true;
    flush();
  }

  synchronized void disconnected() {
    connected = false;
    unsent.addAll(inFlight);
    inFlight.clear();
  }

  synchronized void acknowledged(Acknowledgement answer) {
    if (!answer.getRefusal().isEmpty()) {
      LOG.warn("The controller did not record a run: {}", answer.getRefusal());
    }
    if (inFlight.remove(answer.getRunId())) {
      delete(answer.getRunId());
      flush();
    }
  }

  private void flush() {
    while (connected && inFlight.size() < MOST_IN_FLIGHT && !unsent.isEmpty()) {
      String id = requireNonNull(unsent.pollFirst());
      try {
        StoredByAgent stored = AgentFiles.read(folder.resolve(id));
        if (stored.hasRun()) {
          inFlight.add(id);
          uplink.accept(Up.newBuilder().setRun(stored.getRun()).build());
        }
      } catch (Failure e) {
        LOG.warn(e.getMessage());
      }
    }
  }

  private void delete(String id) {
    try {
      Files.deleteIfExists(folder.resolve(id));
    } catch (IOException e) {
      LOG.warn("Cannot delete a reported run: {}", e.toString());
    }
  }
}
