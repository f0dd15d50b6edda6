package dev.unstale.mapping;

import dev.unstale.mapping.expression.Types;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Random expressions over a table that has every type, and awkward values for its columns. */
final class RandomSql {
  /** A column, its type in PostgreSQL and in mappings, and values to pick from. */
  record Sample(String name, String postgresType, String type, List<String> values) {}

  private static final String WORDS =
      "~a~ Ab ~AB~ab~İstanbul ß ǅ~日本😀x~it's~a,b~x:y~7~-12~true~NULL~\"q\" \\";
  private static final String MOMENTS =
      "2026-01-02 03:04:05.120999+00~1969-12-31 23:59:59.9995+00~2024-12-30 00:00:00+05:30"
          + "~2021-01-03 12:00:00.5-08~0001-01-01 00:00:00+00~0044-03-15 13:00:00+00 BC"
          + "~1883-11-18 11:59:59+00~12345-06-07 23:59:59.000001+00~infinity~-infinity";
  private static final String JSON =
      "{\"a\": \"x\", \"b\": {\"a\": [1, 2.50, null]}, \"n\": 7}~{\"a\":1,\"a\" : [ true ,\"é\\n\" ]}"
          + "~[\"a\", {\"a\": \"\\u00e9\\\"\"}, [3], null, 1e2]~{\"a\": null}~[]~{}~null~\"s\"~12";

  static final List<Sample> COLUMNS =
      List.of(
          sample("i2", "smallint", "0~1~-3~32767~-32768"),
          sample("i4", "integer", "0~1~-1~7~-7~100~2147483647~-2147483648"),
          sample("i8", "bigint", "0~2~-5~10000~9223372036854775807~-9223372036854775808"),
          new Sample("dom", "positive", "integer", List.of("1", "42")),
          sample(
              "n", "numeric", "0~0.00~1~-2.5~19.90~0.00001234~99999~1e30~NaN~Infinity~-Infinity"),
          sample("n2", "numeric(10,2)", "0~19.9~-0.01~3~12345678.12"),
          sample("f4", "real", "0~-0~0.1~1.5~-3~1e-5~123456~1234567~1e10~NaN~Infinity"),
          sample("f8", "float8", "0~0.1~1.5~-3~1e-5~1e14~1e15~1.7e100~NaN~-Infinity"),
          sample("b", "boolean", "t~f"),
          sample("t", "text", WORDS),
          new Sample("Mixed Case", "varchar(40)", "text", List.of(WORDS.split("~"))),
          sample("c", "char(5)", "~a~ab ~ AB~abcde"),
          sample("ci", "citext", "ab~AB~Ab a~É~é"),
          new Sample("e", "size", "enum", List.of("small", "X Large")),
          sample(
              "u",
              "uuid",
              "A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11~00000000-0000-0000-0000-000000000000"),
          sample("y", "bytea", "\\x~\\x00ff~\\x6162"),
          sample("d", "date", "2026-01-02~1969-12-31~0044-03-15 BC~12345-01-01~infinity"),
          sample("tm", "time", "00:00:00~03:04:05.12~03:04:05~24:00:00"),
          sample("ts", "timestamp", MOMENTS),
          sample("tz", "timestamptz", MOMENTS),
          sample("j", "json", JSON),
          sample("jb", "jsonb", JSON),
          new Sample("o", "macaddr", "other", List.of("08-00-2b-01-02-03")),
          sample(
              "ta",
              "text[]",
              "{}~{a,NULL,\"NULL\",\"b c\",\"\",\"q\\\"\\\\\",\"{,}\"}~{{a,b},{c,d}}"),
          sample("ia", "integer[]", "{}~{1,-2,NULL}~[0:1]={5,6}"),
          sample("ba", "boolean[]", "{t,f}"),
          sample("tza", "timestamptz[]", "{\"2026-01-02 03:04:05.5+00\",NULL}"));

  /** In a production, a name in angle brackets is another production. */
  private static final Map<String, List<String>> LEAVES = new LinkedHashMap<>();

  private static final Map<String, List<String>> BRANCHES = new LinkedHashMap<>();
  private static final Pattern HOLE = Pattern.compile("<([a-z]+)>");

  static {
    leaves("int", "i2~i4~i8~dom~I4~0~2~3~10~3000000000");
    branches(
        "int",
        "<int> + <int>~<int> - <int>~<int> * <int>~<int> / <int>~<int> % <int>~(<int>)~-(<int>)"
            + "~epoch(<moment>)~epoch_ms(<moment>)~coalesce(<int>, <int>)~(jb->>'n')::integer"
            + "~CASE WHEN <bool> THEN <int> ELSE <int> END~CAST(<int> AS bigint)");
    leaves("num", "n~n2~1.50~0.003~1e3~7.0");
    branches(
        "num",
        "<num> + <num>~<num> - <int>~<num> * <num>~<num> / <num>~<int> / <num>~<num> % <num>"
            + "~(<num>)~-(<num>)~coalesce(<num>, <int>)~(<int>)::numeric");
    leaves("float", "f4~f8");
    branches(
        "float",
        "<float> + <float>~<float> * <num>~<float> / <float>~<float> - <int>~-(<float>)"
            + "~coalesce(<float>, <float>)~coalesce(<float>, <num>)");
    leaves("moment", "d~ts~tz");
    branches("moment", "tz~coalesce(<moment>, <moment>)~coalesce(tz, '2000-01-01T10:00+02:00')");
    leaves("json", "j~jb");
    branches("json", "<json>-><step>");
    leaves("step", "'a'~'b'~'n'~0~1~2~ -1~t");
    leaves(
        "format",
        "'YYYYMMDDHH24MISSUS'~'YYYY-MM-DD\"T\"HH24:MI:SS.MSZ'~'IYYY-IW Q DDD YY'~'yyyy/mm/dd hh24'"
            + "~'Dy, DD Mon MON mon DY dy HH12 HH AM pm'~'FMDD.FMMM.FMYYYY FMMS FMUS FMHH24 SSSS'");
    leaves("literal", "'a'~'ab'~' '~''~':'~'B'~'it''s'~'\\'~'%x46x.\"}'");
    leaves("text", "t~\"Mixed Case\"~t~c::text~ci::text");
    leaves("anytext", "t~c~ci~<literal>");
    leaves("printable", "i4~n~f4~f8~b~c~ci~e~u~d~tm~o~j~jb~y");
    branches(
        "text",
        "<text> || <text>~<text> || <literal>~<literal> || <int>~<text> || <num>~t || <printable>"
            + "~lower(<text>)~upper(<text>)~lower(<anytext>)~trim(<text>)~trim(<text>, <literal>)"
            + "~trim(LEADING <literal> FROM <text>)~trim(TRAILING FROM <text>)~trim(c)"
            + "~left(<text>, 2)~left(<anytext>, i2)~replace(<text>, <literal>, <literal>)"
            + "~replace(ci, 'A', 'x')~coalesce(<text>, <literal>)~md5(<text>)~md5(y)~md5(c)"
            + "~sha1(<text>)~sha256(<text>)~sha256(y || y)~to_char(<moment>, <format>)"
            + "~concat_ws(<literal>, <text>, <printable>, <int>)~(<printable>)::text"
            + "~(<json>->><step>)~CASE i4 % 3 WHEN 1 THEN <text> WHEN 2 THEN <literal> END"
            + "~CASE WHEN <bool> THEN <text> ELSE NULL END");
    leaves("op", "=~<>~!=~<~<=~>~>=");
    leaves("bool", "b~true~FALSE");
    leaves("case", "=~<>");
    branches("bool", "<test>~<test>~(<bool>)~NOT <test>~<bool> AND <bool>~<bool> OR <bool>");
    leaves(
        "test",
        "<int> <op> <int>~<num> <op> <num>~<num> <op> <int>~<float> <op> <num>~i4 <op> '7'"
            + "~<float> <op> <float>~<text> <case> <text>~<anytext> <case> <anytext>~c = 'ab  '"
            + "~\"Mixed Case\" <op> 'ab'~<moment> <op> <moment>~tz <op> '2026-01-02 08:34+05:30'"
            + "~d <op> '2026-01-02'~tm <op> '03:04:05.120'~e <case> 'small'~b <op> 'yes'"
            + "~u <op> 'A0EEBC999C0B4EF8BB6D6BB9BD380A11'~y <op> 'ab'~<int> IN (1, 7, <int>)"
            + "~<text> NOT IN ('a', <text>)~n IN (1, NULL)~f4 IN (0.1, 3)~ci IN ('AB', 'x')"
            + "~<text> IS NULL~<int> IS NOT NULL~ta IS NULL~<json>->>'a' = 'x'~<json>->'a' IS NULL"
            + "~<json>->>'a' || 'y' IN ('xy')~(<bool>) = b");
    leaves(
        "any",
        "<text>~<text>~<text>~<int>~<num>~<float>~<bool>~<bool>~<json>~<printable>~unnest(ta)"
            + "~upper(unnest(ta))~unnest(ia) * 2~unnest(ba)~epoch_ms(unnest(tza))");
  }

  private RandomSql() {}

  static Table table() {
    var columns = new ArrayList<Column>();
    for (Sample sample : COLUMNS) {
      columns.add(new Column(sample.name(), Types.named(sample.type())));
    }
    return new Table("public", "t", columns);
  }

  static String expression(Random random) {
    return expand("any", 4, random);
  }

  private static String expand(String name, int depth, Random random) {
    boolean branch = BRANCHES.containsKey(name) && depth > 0 && random.nextInt(4) > 0;
    List<String> options = (branch ? BRANCHES : LEAVES).get(name);
    return HOLE.matcher(options.get(random.nextInt(options.size())))
        .replaceAll(hole -> Matcher.quoteReplacement(expand(hole.group(1), depth - 1, random)));
  }

  private static Sample sample(String name, String type, String values) {
    return new Sample(name, type, type, List.of(values.split("~")));
  }

  private static void leaves(String name, String productions) {
    LEAVES.put(name, List.of(productions.split("~")));
  }

  private static void branches(String name, String productions) {
    BRANCHES.put(name, List.of(productions.split("~")));
  }
}
