package dev.rowferry.agent.run;

import dev.rowferry.store.folder.Folder;
import dev.rowferry.store.folder.LocalFolder;
import dev.rowferry.testing.Engine;
import dev.rowferry.testing.TestDatabase;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A seller with a table of three items, and a buyer who may read the seller's feed. */
abstract class TwoCompanies {
  @TempDir Path directory;
  Folder drop;
  Company seller;
  Company buyer;

  private final Set<TestDatabase> databases = new HashSet<>();

  @BeforeEach
  void meet() {
    drop = new LocalFolder(directory.resolve("drop"));
    seller = company("seller", TestDatabase.create(Engine.SQLITE));
    seller.database.execute(
        "CREATE TABLE item (id INTEGER PRIMARY KEY, name TEXT)",
        "INSERT INTO item VALUES (1, 'a'), (2, 'b'), (3, 'c')");
    buyer = partner("buyer", Engine.SQLITE);
  }

  @AfterEach
  void part() {
    databases.forEach(TestDatabase::close);
  }

  Company company(String name, TestDatabase database) {
    databases.add(database);
    return new Company(directory.resolve(name), database, "url: 'file:" + drop + "'");
  }

  Company partner(String name, Engine engine) {
    Company company = company(name, TestDatabase.create(engine));
    company.swapKeysWith(seller);
    return company;
  }

  RunReport change(String... sql) {
    seller.database.execute(sql);
    return seller.publish();
  }

  void fill(int rows) {
    seller.database.execute(
        "WITH RECURSIVE n(i) AS (SELECT 4 UNION ALL SELECT i + 1 FROM n WHERE i < "
            + rows
            + ") INSERT INTO item SELECT i, hex(randomblob(20)) FROM n");
  }

  static String manifest(long sequence) {
    return "shop/log/%020d.manifest".formatted(sequence);
  }

  byte[] bytes(String path) {
    return drop.read(path, Integer.MAX_VALUE).orElseThrow();
  }
}
