package dev.rowferry.agent.dialect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.agent.connect.Database;
import dev.rowferry.proto.connection.DatabaseSpec;
import dev.rowferry.proto.connection.Grants;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.testing.Engine;
import dev.rowferry.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DriversTest {
  @TempDir Path folder;

  private DatabaseSpec spec(String url, @Nullable String driver, @Nullable Path jar) {
    return new DatabaseSpec(
        "legacy", url, null, null, driver, jar, null, null, folder, Grants.WRITABLE);
  }

  private void assertConnects(DatabaseSpec spec) throws SQLException {
    try (Database database = Database.open(spec, Access.READ);
        Connection connection = database.connection()) {
      assertThat(database.dialect().catalog(connection).list(null)).isEmpty();
    }
  }

  @Test
  void takesAnOldMysqlClassAndItsUrl() throws SQLException {
    try (TestDatabase mysql = TestDatabase.create(Engine.MYSQL)) {
      String url =
          mysql.jdbcUrl()
              + "&useUnicode=true&characterEncoding=latin1&autoReconnect=true"
              + "&zeroDateTimeBehavior=convertToNull";
      DatabaseSpec spec = spec(url, "com.mysql.jdbc.Driver", null);

      assertConnects(spec);
      try (Database database = Database.open(spec, Access.READ);
          Connection connection = database.connection()) {
        assertThat(Jdbc.strings(connection, "SELECT HEX(?)", "😀")).containsExactly("F09F9880");
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "jdbc:jtds:sqlserver://db:1433/shop;instance=A;password={p;w}, ;databaseName=shop;instanceName=A",
    "jdbc:microsoft:sqlserver://db:1433;DatabaseName=shop;Password={p;w}, ;DatabaseName=shop",
    "sqlserver://u:p;w@db:1433/shop, ''"
  })
  void takesEveryFormOfSqlServersUrl(String url, String settings) {
    DatabaseSpec spec = spec(url, "net.sourceforge.jtds.jdbc.Driver", null);

    Sessions.Address address = Dialects.of(spec).sessions().address(spec, Access.READ);

    assertThat(address.jdbcUrl()).startsWith("jdbc:sqlserver://db:1433").contains(settings);
    assertThat(address.properties()).containsEntry("password", "p;w");
  }

  @Test
  void findsTheDriverOfAJarWhoseClassWasRenamed() throws SQLException {
    assertConnects(spec("jdbc:h2:mem:", "org.h2.OldDriver", JarDatabase.H2.jars(folder)));
  }

  @Test
  void saysWhatIsWrongWithAJar() throws IOException {
    Path h2 = JarDatabase.H2.jars(folder);
    Map.of(
            spec("jdbc:h2:mem:", null, null), "Set its `driver_jar`",
            spec("jdbc:oracle:thin:@db", null, null), "Set its `driver_jar`",
            spec("jdbc:h2:mem:", null, folder.resolve("none.jar")), "none.jar, is not there",
            spec("jdbc:h2:mem:", null, Files.writeString(folder.resolve("a.jar"), "?")),
                "No driver in",
            spec("jdbc:h3:mem:", null, h2), "takes the URL of `legacy`",
            spec("sqlite:a.db", null, h2), "Remove `driver_jar`")
        .forEach(
            (spec, words) ->
                assertThatThrownBy(() -> Database.open(spec, Access.READ))
                    .isInstanceOf(InvalidInput.class)
                    .hasMessageContaining(words));
  }
}
