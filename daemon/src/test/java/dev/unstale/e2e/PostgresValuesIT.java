package dev.unstale.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unstale.testkit.Daemon;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class PostgresValuesIT {
  @AutoClose private final Rig rig = new Rig();

  @Test
  void oddNamesTypesAndLargeUntouchedValuesMakeTheirKeys() {
    Daemon daemon =
        rig.start(
            """
            CREATE EXTENSION citext;
            CREATE SCHEMA "My Shop";
            CREATE TYPE size AS ENUM ('small', 'extra large');
            CREATE DOMAIN price AS numeric(8, 2);
            CREATE TABLE "My Shop"."Item's" ("Id" uuid, id char(5), size size, price price, mail citext, raw bytea,
                                             tags int[], ok boolean, day date, body text, n int);
            ALTER TABLE "My Shop"."Item's" ALTER body SET STORAGE EXTERNAL;
            INSERT INTO "My Shop"."Item's" VALUES ('A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11', 'ab', 'extra large', 19.9,
                                                   'Zoë@x.org', '\\x00ff', '{1,2}', true, '2026-01-02', repeat('x', 100000), 0);
            """,
            """
            repeat_after: 0s
            tables:
              My Shop.Item's:
                unlink:
                  - 'a:${"Id"}:${id}:${size}:${price}'
                  - "b:${mail}:${raw}:${unnest(tags)}:${ok}:${day}"
                  - "c:${left(body, 3)}:${n}"
            """);
    String[] keys = {
      "a:a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11:ab:extra large:19.90",
      "b:Zoë@x.org:00ff:2:true:2026-01-02",
      "c:xxx:0",
      "c:xxx:1"
    };
    rig.fill(keys);

    rig.sql("UPDATE \"My Shop\".\"Item's\" SET n = 1");

    rig.awaitGone(keys);
    rig.settle(daemon);
    assertThat(daemon.metric("unstale_sweeps_total")).as("only the first start's").isEqualTo(1);
  }
}
