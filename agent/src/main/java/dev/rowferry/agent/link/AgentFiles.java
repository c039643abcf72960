package dev.rowferry.agent.link;

import dev.rowferry.proto.Home;
import dev.rowferry.proto.enrol.MessageFiles;
import dev.rowferry.proto.wire.Assignments;
import dev.rowferry.proto.wire.StoredByAgent;
import java.nio.file.Path;

/** What lets an agent carry on after a restart while its controller is down. */
final class AgentFiles {
  private static final int FORMAT = 1;

  private final Path file;

  AgentFiles(Home home) {
    this.file = home.folder("fleet").resolve("assignments");
  }

  Assignments assignments() {
    return read(file).getAssignments();
  }

  void save(Assignments assignments) {
    write(file, StoredByAgent.newBuilder().setAssignments(assignments));
  }

  /** Empty if there is no such file. */
  static StoredByAgent read(Path file) {
    return MessageFiles.read(file, StoredByAgent.parser(), StoredByAgent::getFormat, FORMAT)
        .orElse(StoredByAgent.getDefaultInstance());
  }

  static void write(Path file, StoredByAgent.Builder content) {
    MessageFiles.write(file, content.setFormat(FORMAT).build());
  }
}
