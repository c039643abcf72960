package dev.rowferry.agent.dialect;

import static dev.rowferry.testing.Engine.MARIADB;
import static dev.rowferry.testing.Engine.MYSQL;
import static dev.rowferry.testing.Engine.POSTGRESQL;
import static dev.rowferry.testing.Engine.SQLITE;
import static dev.rowferry.testing.Engine.SQLSERVER;

import dev.rowferry.testing.Babelfish;
import dev.rowferry.testing.Engine;
import dev.rowferry.testing.TestDatabase;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;

/** Each engine's types, with their extremes and the values that drivers are known to bend. */
final class Samples {
  /** No such time exists in New York, and the second happens twice there. */
  static final String SKIPPED_TIME = "2024-03-10 02:30:00";

  static final String REPEATED_TIME = "2024-11-03 01:30:00";

  private static final String SKIPPED = "'" + SKIPPED_TIME + "'";
  private static final String REPEATED = "'" + REPEATED_TIME + "'";
  private static final String NINES = "9".repeat(35) + "." + "9".repeat(30);
  private static final String UUID = "'00112233-4455-6677-8899-aabbccddeeff'";
  private static final String MAX_DOUBLE = "1.7976931348623157E308";

  private Samples() {}

  /** Babelfish, as a target, holds no NUL and no seventh digit after the second. */
  static List<Sample> of(Engine engine, TestDatabase target) {
    Pattern beyond = Pattern.compile("\\x00|:[0-9]{2}\\.[0-9]{7}");
    return Babelfish.serves(target)
        ? of(engine).stream()
            .filter(s -> s.texts().stream().noneMatch(beyond.asPredicate()))
            .toList()
        : of(engine);
  }

  static List<Sample> of(Engine engine) {
    return switch (engine) {
      case MYSQL, MARIADB -> mysql(engine);
      case POSTGRESQL -> postgres();
      case SQLSERVER -> sqlServer();
      case SQLITE -> sqlite();
    };
  }

  private static List<Sample> mysql(Engine engine) {
    return List.of(
        Sample.of("tinyint(1)", "4", "-1", "-128", "127"),
        Sample.of("tinyint unsigned", "0", "255"),
        Sample.of("smallint unsigned", "0", "65535"),
        Sample.of("mediumint", "-8388608", "8388607"),
        Sample.of("int unsigned", "0", "4294967295"),
        Sample.of("bigint", "-9223372036854775808", "9223372036854775807"),
        Sample.of("bigint unsigned", "0", "18446744073709551615"),
        Sample.of("decimal(5,2)", "-999.99", "999.99", "0.10"),
        Sample.of("decimal(18,4)", "-99999999999999.9999", "0.0001"),
        Sample.of("decimal(65,30)", NINES, "-" + NINES, "0." + "0".repeat(29) + "1"),
        Sample.of("float", "1.234567", "1.234568", "3.402823466E38 => 3.4028235E38"),
        Sample.of("float(7,2)", "0.1", "-99999.99"),
        Sample.of("double", "0.30000000000000004", MAX_DOUBLE, "-2.2250738585072014E-308"),
        Sample.of("bit(1)", "1 => true", "0 => false"),
        Sample.of("bit(16)", "0x0102 => 258", "65535"),
        Sample.of("bit(64)", "18446744073709551615", "0"),
        Sample.of("year", "1901", "2155", "0"),
        Sample.of("date", "'0001-01-01'", "'1582-10-14'", "'9999-12-31'"),
        Sample.of("date", "'0000-00-00'", "'2022-11-00'").refusedBy(POSTGRESQL, SQLSERVER),
        Sample.of("datetime", SKIPPED, REPEATED, "'0001-01-01 00:00:00'", "'1582-10-14 12:00:00'"),
        Sample.of("datetime", "'0000-00-00 00:00:00'").refusedBy(POSTGRESQL, SQLSERVER),
        Sample.of("datetime(6)", "'9999-12-31 23:59:59.999999'", "'1970-01-01 00:00:00.000001'"),
        Sample.of(
            "timestamp(3) NULL",
            "FROM_UNIXTIME(1) => 1970-01-01 00:00:01+00:00",
            "FROM_UNIXTIME(2147483647.999) => 2038-01-19 03:14:07.999+00:00",
            "FROM_UNIXTIME(1730615400) => 2024-11-03 06:30:00+00:00"),
        Sample.of("time", "'25:00:00'", "'-838:59:59'", "'838:59:59'", "'00:00:00'"),
        Sample.of("time(6)", "'-00:00:00.000001'", "'23:59:59.999999'"),
        Sample.of("char(3)", "'a'", "'😀😀😀'"),
        Sample.of("varchar(4)", "''", "'a  '", "'😀😀😀😀'", "'\\\\N' => \\N", "'\t\r\n'"),
        Sample.of("varchar(4) CHARACTER SET latin1", "'é€'"),
        Sample.of("text", "'a\\0b' => a\0b").refusedBy(POSTGRESQL),
        Sample.of("longtext", "REPEAT('é', 70000) => " + "é".repeat(70_000)),
        Sample.of("binary(2)", "0x0000 => \\x0000", "0xff5c => \\xff5c"),
        Sample.of("varbinary(3)", "'' => \\x", "0x090a00 => \\x090a00"),
        Sample.of("blob", "0x00ff => \\x00ff"),
        Sample.of("enum('b','A','it''s','2','')", "'A'", "'it''s' => it's", "'2'", "''"),
        Sample.of("set('b','a')", "'b,a'", "''"),
        Sample.of("json", "'{\"a\": [1, 0.1, 18446744073709551615, \"😀\"]}'", "'null'"),
        Sample.of(
            "geometry", "POINT(1, 2) => \\x000000000101000000000000000000f03f0000000000000040"),
        Sample.of(engine == MARIADB ? "uuid" : "char(36)", UUID));
  }

  private static List<Sample> postgres() {
    return List.of(
        Sample.of("boolean", "true", "false"),
        Sample.of("smallint", "-32768", "32767"),
        Sample.of("integer", "-2147483648", "2147483647"),
        Sample.of("bigint", "-9223372036854775808", "9223372036854775807"),
        Sample.of("numeric(9,4)", "-99999.9999", "0.0001", "10000.0000"),
        Sample.of("numeric(65,30)", NINES, "-" + NINES),
        Sample.of("numeric(80,40)", "1." + "0".repeat(39) + "1"),
        Sample.of("numeric", "0.1", "-12345678901234567890.123456789", "1.50"),
        Sample.of("numeric", "1" + "0".repeat(70)).refusedBy(MYSQL, MARIADB),
        Sample.of("numeric(5,2)", "'NaN'").refusedBy(MYSQL, MARIADB, SQLSERVER),
        Sample.of("money", "-92233720368547758.08", "12.34"),
        Sample.of("real", "1.234567", "3.4028235E38", "-1.1754944E-38"),
        Sample.of("double precision", "0.30000000000000004", MAX_DOUBLE, "1.0E23"),
        Sample.of("real", "'NaN'").refusedBy(MYSQL, MARIADB, SQLSERVER, SQLITE),
        Sample.of("double precision", "'-Infinity'").refusedBy(MYSQL, MARIADB, SQLSERVER),
        Sample.of("double precision", "'-0.0'", "'0.0'").refusedBy(MARIADB, SQLITE),
        Sample.of("date", "'0001-01-01'", "'1582-10-14'", "'9999-12-31'"),
        Sample.of("date", "'4713-01-01 BC'", "'5874897-12-31'")
            .refusedBy(MYSQL, MARIADB, SQLSERVER),
        Sample.of("timestamp", "'infinity'", "'-infinity'").refusedBy(MYSQL, MARIADB, SQLSERVER),
        Sample.of("timestamp", SKIPPED, REPEATED, "'0001-01-01 00:00:00.000001'"),
        Sample.of(
            "timestamptz",
            "'2024-11-03 01:30:00-04' => 2024-11-03 05:30:00+00:00",
            "'2024-11-03 01:30:00-05' => 2024-11-03 06:30:00+00:00",
            "'1500-06-01 00:00:00+00:00'",
            "'9999-12-31 23:59:59.999999+00:00'"),
        Sample.of("time", "'00:00:00'", "'23:59:59.999999'"),
        Sample.of("time", "'24:00:00'").refusedBy(SQLSERVER),
        Sample.of("timetz", "'10:00:00+05:30'"),
        Sample.of("interval", "'1 year 2 mons -3 days +04:05:06.000007'"),
        Sample.of("interval day to minute", "'3 days 04:05:00'"),
        Sample.of("char(3)", "'a' => a  ", "'😀😀😀'"),
        Sample.of("varchar(4)", "''", "'a  '", "'😀😀😀😀'", "'\\N'", "'\t\r\n'"),
        Sample.of("text", "repeat('é', 70000) => " + "é".repeat(70_000)),
        Sample.of("bytea", "'\\x'", "'\\x00ff5c'"),
        Sample.of("uuid", UUID),
        Sample.of("json", "'{\"b\":1.10,  \"a\":1, \"a\":1e400}'"),
        Sample.of("jsonb", "'{\"a\": 0.12345678901234567890123}'"),
        Sample.of("xml", "'<a  b=\"1\"/>'"),
        Sample.of("integer[]", "'{{1,NULL},{3,4}}'", "'{}'"),
        Sample.of("bit(4)", "'0101'"),
        Sample.of("inet", "'192.0.2.0/24'"),
        Sample.of("int4range", "'[1,5)'"));
  }

  private static List<Sample> sqlServer() {
    return List.of(
        Sample.of("bit", "1 => true", "0 => false"),
        Sample.of("tinyint", "0", "255"),
        Sample.of("smallint", "-32768", "32767"),
        Sample.of("int", "-2147483648", "2147483647"),
        Sample.of("bigint", "-9223372036854775808", "9223372036854775807"),
        Sample.of("decimal(38,10)", "9".repeat(28) + "." + "9".repeat(10), "-0.0000000001"),
        Sample.of("money", "-922337203685477.5808", "922337203685477.5807"),
        Sample.of("smallmoney", "-214748.3648", "214748.3647"),
        Sample.of("real", "1.234567", "-3.4E38"),
        Sample.of("float", "0.30000000000000004E0 => 0.30000000000000004", MAX_DOUBLE),
        Sample.of("date", "'0001-01-01'", "'1582-10-14'", "'9999-12-31'"),
        Sample.of("smalldatetime", SKIPPED, "'1900-01-01 00:00:00'", "'2079-06-06 23:59:00'"),
        Sample.of("datetime", SKIPPED, "'1753-01-01 00:00:00.003'", "'9999-12-31 23:59:59.997'"),
        Sample.of(
            "datetime2(6)",
            SKIPPED,
            REPEATED,
            "'0001-01-01 00:00:00.000001'",
            "'1582-10-14 12:00:00'"),
        Sample.of(
            "datetimeoffset(3)",
            "'2024-03-10 02:30:00.5-05:00'",
            "'0001-01-01 00:00:00+00:00'",
            "'1500-06-01 12:00:00+14:00'"),
        Sample.of("time(6)", "'00:00:00'", "'23:59:59.999999'"),
        Sample.of("char(3)", "'abc'"),
        Sample.of("varchar(4)", "''", "'a  '", "'é€'"),
        Sample.of("nvarchar(4)", "N'😀😀'", "N'имя '", "N'\t\r\n'"),
        Sample.of("nvarchar(max)", "N'" + "я".repeat(9000) + "'"),
        Sample.of("ntext", "N'имя'"),
        Sample.of("binary(2)", "0x0000 => \\x0000"),
        Sample.of("varbinary(max)", "0x => \\x", "0x00ff00 => \\x00ff00"),
        Sample.of("uniqueidentifier", UUID),
        Sample.of("xml", "'<a>b</a>'"));
  }

  private static List<Sample> sqlite() {
    return List.of(
        Sample.of("BOOLEAN", "1 => true", "0 => false"),
        Sample.of("TINYINT", "-9223372036854775808", "9223372036854775807"),
        Sample.of("DECIMAL(10,2)", "9.9 => 9.90", "-99999999.99", "7 => 7.00"),
        Sample.of("NUMERIC", "0.30000000000000004", "9007199254740993"),
        Sample.of("DECIMAL_TEXT(65,30)", "'" + NINES + "'"),
        Sample.of("REAL", "0.30000000000000004", MAX_DOUBLE, "1 => 1.0"),
        Sample.of("DOUBLE", "9e999 => Infinity").refusedBy(MYSQL, MARIADB, SQLSERVER),
        Sample.of("VARCHAR(2)", "'longer than declared'", "''", "'😀 '", "'007'"),
        Sample.of("TEXT", "'a' || char(0) || 'b' => a\0b").refusedBy(POSTGRESQL),
        Sample.of("JSON", "'{\"a\": 1.10}'", "12"),
        Sample.of("BLOB", "x'' => \\x", "x'00ff' => \\x00ff"),
        Sample.of("DATE", "'0001-01-01'", "'1582-10-14'", "'9999-12-31'"),
        Sample.of("DATETIME", SKIPPED, REPEATED, "'9999-12-31 23:59:59.999999'"),
        Sample.of("DATETIME", "'2024-01-01 00:00:00.0000001'")
            .refusedBy(MYSQL, MARIADB, POSTGRESQL),
        Sample.of("TIME", "'23:59:59.5'"));
  }
}
