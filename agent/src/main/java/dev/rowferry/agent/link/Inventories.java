package dev.rowferry.agent.link;

import dev.rowferry.proto.Home;
import dev.rowferry.proto.connection.ConnectionSpec;
import dev.rowferry.proto.connection.Connections;
import dev.rowferry.proto.connection.DatabaseSpec;
import dev.rowferry.proto.connection.FolderSpec;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.wire.ConnectionFacts;
import dev.rowferry.proto.wire.Inventory;
import dev.rowferry.store.crypto.Keyring;

/** What an agent tells the controller about itself: names and grants, never addresses. */
final class Inventories {
  private Inventories() {}

  static Inventory of(Home home, String version) {
    Inventory.Builder inventory =
        Inventory.newBuilder()
            .setVersion(version)
            .setPublicKey(new Keyring(home.path()).current().publicKey().toString());
    Connections connections = home.connections();
    for (String name : connections.names()) {
      inventory.addConnections(facts(connections, name));
    }
    return inventory.build();
  }

  private static ConnectionFacts.Builder facts(Connections connections, String name) {
    ConnectionFacts.Builder facts = ConnectionFacts.newBuilder().setName(name);
    try {
      ConnectionSpec spec = connections.get(name);
      return facts
          .setKind(
              spec instanceof DatabaseSpec
                  ? "database"
                  : spec instanceof FolderSpec ? "folder" : "webhook")
          .setWrite(spec.write())
          .setPreview(spec.preview())
          .setApprove(spec.approve());
    } catch (InvalidInput e) {
      // The jobs that use it are refused with the reason.
      return facts;
    }
  }
}
