package dev.unstale.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unstale.cache.CacheAddress;
import dev.unstale.source.jdbc.DatabaseUrl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A password as people paste it never ends up in the address, which is logged and served. */
class UrlsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ' ',
      value = {
        "postgresql://u:a@b@host:5432/shop a@b",
        "postgresql://u:a/b?c#d@host:5432/shop a/b?c#d",
        "postgresql://u:a%40b@host:5432/shop a@b",
        "postgresql://host:5432/shop?user=u&password=a@b a@b",
        "postgresql://u:a@host:5432/shop?ApplicationName=b@c a"
      })
  void inADatabasesUrl(String text, String password) {
    DatabaseUrl url = DatabaseUrl.parse(text, null);

    assertThat(url).hasToString("host:5432/shop");
    assertThat(url.user()).isEqualTo("u");
    assertThat(url.password()).isEqualTo(password);
  }

  @Test
  void inACachesUrl() {
    for (char sign = ' '; sign <= '~'; sign++) {
      String said;
      try {
        said =
            CacheAddress.parse(
                    "redis://default:hunter" + sign + "two@my_host:7000/0",
                    null,
                    new CacheAddress.Tls(null, null, null))
                .toString();
      } catch (IllegalArgumentException e) {
        assertThat("#?/@").doesNotContain(String.valueOf(sign));
        said = e.getMessage();
      }
      assertThat(said)
          .as("with " + sign)
          .isIn(
              "my_host:7000/0",
              "the URL is malformed; check its host and port, and percent-encode its password");
    }
  }
}
