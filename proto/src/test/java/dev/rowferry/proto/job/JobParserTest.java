package dev.rowferry.proto.job;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.proto.failure.InvalidInput;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobParserTest {
  private static final String FULL =
      """
      name: café
      schedule: "0 2 * * *"
      timezone: Europe/Paris
      agent: hq
      notify: oncall
      source:
        connection: shop
        exclude: tmp_*
        tables:
          "*":
          customer:
            query: |
              SELECT *
              FROM customer
            key: customer_id
            watermark: last_update
            lookback: 1h30m
            max_deletes: 5%
            set: {ssn: "substring(ssn, 6, 4)", note: null}
      targets:
        - connection: reports
          schema: mysql
          scope: {region: 007}
          drop: secret
          allow_loss: zero_dates
          tables:
            customer: {into: people, drop: [other], operation: upsert, csv: {delimiter: tab}}
        - archive
      """;

  @Test
  void readsKeysAndFillsDefaults() {
    Job job = JobParser.parse(FULL, "a.yaml");
    assertThat(job.schedule()).isEqualTo(new Schedule.Cron("0 2 * * *", ZoneId.of("Europe/Paris")));
    assertThat(job.usedConnections()).containsExactly("shop", "reports", "archive", "oncall");
    assertThat(job.source().tables().get(0)).isEqualTo(SourceTable.named("*"));
    SourceTable customer = job.source().tables().get(1);
    assertThat(customer.query()).isEqualTo("SELECT *\nFROM customer");
    assertThat(customer.key()).containsExactly("customer_id");
    assertThat(customer.lookback()).isEqualTo(Duration.ofMinutes(90));
    assertThat(customer.maxDeletes().of(1000)).isEqualTo(50);
    assertThat(customer.shaping().set().values())
        .containsExactly(
            new Expression("substring(ssn, 6, 4)", new Place("a.yaml", 19)),
            new Expression("null", new Place("a.yaml", 19)));
    assertThat(job.targets().get(1)).isEqualTo(TargetSpec.of("archive"));
  }

  @Test
  void mergesATableOverItsTarget() {
    TargetOptions options =
        JobParser.parse(FULL, "a.yaml").targets().get(0).tables().get(0).options();
    assertThat(options.schema()).isEqualTo("mysql");
    assertThat(options.into()).isEqualTo("people");
    assertThat(options.scope()).isEqualTo(Map.of("region", "007"));
    assertThat(options.shaping().drop()).containsExactly("secret", "other");
    assertThat(options.allowLoss()).containsExactly(Loss.ZERO_DATES);
    assertThat(options.csv().delimiter()).isEqualTo('\t');
  }

  @Test
  void readsSubsetsFeedsAndMergeKeys() {
    Job job =
        JobParser.parse(
            """
        after: {job: x, when: changed}
        source:
          connection: shop
          subset: {root: customer, limit: 5%, relations: {from: s.note.ref, to: customer.id}}
          tables:
            - a: &masked {set: {email: mask_email(email)}}
            - b: {<<: *masked, limit: 3}
            - c
        publish: {drop: partner, feed: customers, keep: 30d}
        """,
            "jobs/nightly.yml");
    assertThat(job.name()).isEqualTo("nightly");
    assertThat(job.schedule()).isEqualTo(new Schedule.After("x", Schedule.When.CHANGED));
    assertThat(job.publish()).isEqualTo(new Publish("partner", "customers", Duration.ofDays(30)));
    assertThat(job.source().subset().relations())
        .containsExactly(new Subset.Relation("s.note", List.of("ref"), "customer", List.of("id")));
    assertThat(job.source().tables().get(1).shaping().set()).containsOnlyKeys("email");
  }

  @Test
  void readsFilesAsEditorsSaveThem(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("a.yaml"), FULL);
    Job plain = JobParser.parse(file);
    for (Charset charset : List.of(UTF_8, UTF_16LE, UTF_16BE)) {
      Files.writeString(file, "\uFEFF" + FULL.replace("\n", "\r\n"), charset);
      assertThat(JobParser.parse(file)).isEqualTo(plain);
    }
    Files.writeString(file, FULL, ISO_8859_1);
    assertThatThrownBy(() -> JobParser.parse(file)).hasMessageContaining("Save it as UTF-8");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
      source: {connection: a, tables: {t: {watermrak: x}}} => line 2: unknown key `watermrak`. The nearest is `watermark`
      targets: c => line 2: `targets` is also on line 1
      source: {connection: a, tables: []} => `tables` is empty
      source: {connection: a, tables: [t, t]} => names `t` twice
      source: {connection: a, tables: {t: {filter: }}} => `filter` has no value
      source: {connection: a, tables: {t: {set: {s: substring(s, 6, 4)}}}} => Put quotes around a value that holds a comma
      source: {connection: a, tables: {t: {query: q, file: f}}} => `file` cannot be used with `query`
      source: {connection: a, tables: {t: {file: ../f.csv}}} => leaves its connection's folder
      source: {connection: a, tables: {t: {capture: log}}} => Choose from: diff, change_tracking
      source: {connection: a, tables: {t: {capture: cdc, watermark: w}}} => cannot be used with `capture: cdc`
      source: {connection: a, tables: {t: {lookback: 10}}} => `10` is not a length of time
      source: {connection: a, subset: {root: t}, tables: {t: {where: x}}} => beside `subset`
      source: {tables: t} => `source` lacks `connection`
      source: a\\nschedule: 0 2 * * => not a cron expression
      source: a\\nschedule: 0 2 30 2 * => never comes
      source: a\\nschedule: 0 2 * * *\\nevery: 1s => `every` cannot be used with `schedule`
      source: a\\nschedule: 0 2 * * *\\ntimezone: Europe/Pariss => The nearest is `Europe/Paris`
      source: a\\nname: ../x => not a usable name
      source: a\\npublish: {drop: d, feed: f} => `targets` cannot be used with `publish`
      source: a\\n---\\nsource: b => a second document
      source: a\\n\\tname: x => line 3: this is not valid YAML
      name:\u00a0x\\nsource: a => a no-break space follows a colon
      description: x => neither `source` nor `subscribe`
      """)
  void refusesMistakesByLine(String lines, String message) {
    assertThatThrownBy(
            () ->
                JobParser.parse(
                    "targets: b\n" + lines.replace("\\n", "\n").replace("\\t", "\t"), "a.yaml"))
        .isInstanceOf(InvalidInput.class)
        .hasMessageContaining(message);
  }

  @Test
  void aJobForTheControllerCarriesNoConnectionsOrVariables() {
    String job =
        "agent: a\ntargets: b\nsource: {connection: a, tables: {t: {where: \"x = '${HOME}'\"}}}\n";
    assertThat(JobParser.parse(job, "a").source().tables().get(0).where())
        .isEqualTo("x = '${HOME}'");
    assertThatThrownBy(() -> JobParser.parseRemote(job, "a"))
        .hasMessageContaining("no environment variable");
    assertThatThrownBy(() -> JobParser.parseRemote(job + "connections: {a: 'sqlite:x'}", "a"))
        .hasMessageContaining("`connections` is not allowed");
  }

  @Test
  void refusesFilesPastTheLimits() {
    StringBuilder bomb = new StringBuilder("a0: &a0 [x, x]\n");
    for (int i = 1; i < 12; i++) {
      bomb.append("a" + i + ": &a" + i + " [" + ("*a" + (i - 1) + ", ").repeat(9) + "]\n");
    }
    Map.of(
            bomb.toString(),
            "aliases are expanded",
            "[".repeat(100_000),
            "levels deep",
            "a: &a [*a]",
            "levels deep",
            "#".repeat(2_000_000),
            "is longer than")
        .forEach(
            (text, message) ->
                assertThatThrownBy(() -> JobParser.parse(text, "a"))
                    .isInstanceOf(InvalidInput.class)
                    .hasMessageContaining(message));
  }

  @Property(tries = 1500, seed = "1")
  void aDamagedFileIsReadOrRefusedClearly(
      @ForAll @IntRange(max = 500) int at,
      @ForAll @IntRange(max = 12) int cut,
      @ForAll("noise") String noise) {
    String damaged =
        FULL.substring(0, at) + noise + FULL.substring(Math.min(FULL.length(), at + cut));
    try {
      assertThat(JobParser.parse(damaged, "a.yaml").usedConnections()).isNotEmpty();
    } catch (InvalidInput e) {
      assertThat(e.getMessage()).startsWith("a.yaml");
    }
  }

  @Provide
  Arbitrary<String> noise() {
    return Arbitraries.strings().withChars("{}[]:,&*!|>'\"%@`#-?\\ \n\t\0ax1").ofMaxLength(4);
  }

  @Property(tries = 200, seed = "1")
  void durationsAndAmountsReadBack(
      @ForAll @LongRange(max = 3_000_000_000_000L) long millis,
      @ForAll @IntRange(max = 10_000) int hundredths) {
    assertThat(Durations.parse(Durations.format(Duration.ofMillis(millis))))
        .isEqualTo(Duration.ofMillis(millis));
    Amount share = new Amount.Percentage(BigDecimal.valueOf(hundredths, 2));
    assertThat(Amount.parse(share.toString())).isEqualTo(share);
    assertThat(share.of(10_000)).isEqualTo(hundredths);
  }
}
