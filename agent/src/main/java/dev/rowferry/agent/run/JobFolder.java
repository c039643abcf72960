package dev.rowferry.agent.run;

import dev.rowferry.agent.work.Fingerprint;
import dev.rowferry.proto.Home;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.PassingFault;
import dev.rowferry.proto.job.Job;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A job's own folder in the home, which one run holds at a time. */
final class JobFolder implements AutoCloseable {
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path path;
  private final FileChannel lock;

  private JobFolder(Path path, FileChannel lock) {
    this.path = path;
    this.lock = lock;
  }

  /** Jobs of one name are told apart by {@code identity}: what they read, or publish to. */
  static Path locate(Home home, Job job, String identity) {
    String readable = job.name().replaceAll("[^A-Za-z0-9_-]", "_");
    return home.folder(
        "jobs/%.40s-%.12s".formatted(readable, Fingerprint.of(job.name(), identity)));
  }

  static JobFolder lock(Home home, Job job, String identity) {
    Path path = locate(home, job, identity);
    // Closing any channel to a file frees the process's lock on it, so a second must not be opened.
    if (!HELD.add(path)) {
      throw running(job);
    }
    boolean held = false;
    try {
      FileChannel lock =
          FileChannel.open(
              path.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      held = lock.tryLock() != null;
      if (!held) {
        lock.close();
        throw running(job);
      }
      return new JobFolder(path, lock);
    } catch (IOException e) {
      throw new Failure(
          "Cannot lock " + path, "Check that the home folder is writable", e.toString(), e);
    } finally {
      if (!held) {
        HELD.remove(path);
      }
    }
  }

  private static Failure running(Job job) {
    return new PassingFault(
        "The job " + job.name() + " is already running", "Wait for that run to end");
  }

  Path path() {
    return path;
  }

  Path state() {
    return path.resolve("state.db");
  }

  @Override
  public void close() {
    try {
      lock.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      HELD.remove(path);
    }
  }
}
