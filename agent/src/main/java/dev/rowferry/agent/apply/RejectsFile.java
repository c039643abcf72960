package dev.rowferry.agent.apply;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rowferry.agent.plan.TargetPlan;
import dev.rowferry.agent.work.Fingerprint;
import dev.rowferry.agent.work.Rejected;
import dev.rowferry.proto.failure.PassingFault;
import dev.rowferry.store.folder.Folder;
import dev.rowferry.store.folder.LocalFolder;
import dev.rowferry.store.folder.Upload;
import dev.rowferry.store.log.Position;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Tells the user which rows were rejected, and why, as JSON Lines. */
final class RejectsFile {
  private RejectsFile() {}

  /**
   * A mirror's one file lists what it still owes, and goes when that is nothing. Other operations
   * never try a row again, so each log has a file of its own, which stays.
   */
  static Rejected write(
      DatabaseTarget target, TargetPlan plan, Position position, List<Reject> rejects) {
    String unique =
        Fingerprint.of(
            target.writer().id(),
            target.name(),
            Fingerprint.of(plan.name()),
            plan.keepsRejects() ? "" : position.manifestHash());
    String name =
        "%.60s-%s%.8s.jsonl"
            .formatted(
                (target.name() + "-" + plan.name()).replaceAll("[^A-Za-z0-9_-]", "_"),
                plan.keepsRejects() ? "" : position.sequence() + "-",
                unique);
    Path path = target.home().folder("rejects");
    try (Folder folder = new LocalFolder(path)) {
      if (rejects.isEmpty()) {
        folder.delete(name);
      } else {
        write(folder, name, rejects);
      }
    }
    return new Rejected(target.name(), plan.name(), rejects.size(), path.resolve(name));
  }

  private static void write(Folder folder, String name, List<Reject> rejects) {
    try (Upload file = folder.upload(name)) {
      for (Reject reject : rejects) {
        file.stream().write((reject.line() + "\n").getBytes(UTF_8));
      }
      file.replace();
    } catch (IOException e) {
      throw new PassingFault(
          "Cannot write the rejects file " + name + " in " + folder,
          "Free some space there, and run the job again",
          e.getMessage(),
          e);
    }
  }
}
