package dev.rowferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowferry.testing.Engine;
import dev.rowferry.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DocumentExampleTest {
  @TempDir Path folder;

  @Test
  void postsInJsonAndXmlBecomeTheSameTypedColumns() throws IOException {
    try (TestDatabase source = TestDatabase.create(Engine.MYSQL);
        TestDatabase target = TestDatabase.create(Engine.POSTGRESQL)) {
      String json =
          """
          {"id": 1, "title": "Hi", "date": "2024-03-10T02:30:00", "score": 12345678901234567.89, "draft": false, "author": {"name": "Zoë"}}""";
      source.execute(
          "CREATE TABLE inbox (format VARCHAR(4), body TEXT)",
          "INSERT INTO inbox VALUES ('json', '" + json + "')",
          """
          INSERT INTO inbox VALUES ('xml', '<posts><post id="1"><title>Hi</title><date>2024-03-10T02:30:00</date>
            <score>12345678901234567.89</score><draft>false</draft><author name="Zoë"/></post></posts>')""");
      Cli cli = new Cli(folder).env("BLOG_URL", source.url()).env("REPORTS_URL", target.url());
      cli.write("job.yaml", Files.readString(Path.of("../examples/documents.yaml")));
      cli.run("run", "job.yaml").succeeds();
      for (String table : List.of("json_posts", "xml_posts")) {
        assertThat(target.lines("SELECT id, title, date, score, draft, author_name FROM " + table))
            .containsExactly("1|Hi|2024-03-10T02:30:00|12345678901234567.89|f|Zoë");
        assertThat(
                target.lines(
                    "SELECT pg_typeof(id), pg_typeof(date), pg_typeof(score), pg_typeof(draft) FROM "
                        + table))
            .containsExactly("bigint|text|numeric|boolean");
      }
      assertThat(target.lines("SELECT document FROM json_posts")).containsExactly(json);
      assertThat(cli.run("run", "job.yaml", "--json").succeeds().json().get("sequence").asInt())
          .isOne();

      source.execute("INSERT INTO inbox VALUES ('json', '{\"id\": 2,')");
      cli.run("run", "job.yaml").fails(1, "json_posts._raw", "is not valid JSON", "row 2");
    }
  }
}
